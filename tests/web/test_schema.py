"""Requests generated from the API's own description."""

import schemathesis
from hypothesis import HealthCheck, given, settings
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error


def test_no_generated_request_gets_a_server_error(service, town):
    service.open(town.election, reports=town.reports[:30])
    schema = schemathesis.openapi.from_dict(service.client.get("/api/v1/openapi.json").json())
    operations = [found.ok() for found in schema.get_all_operations()]
    statuses = set()

    for operation in operations:
        slug = {"path_parameters": {"slug": service.slug}} if "{slug}" in operation.path else {}
        cases = operation.as_strategy(**slug)
        if operation.method == "post":
            cases |= operation.as_strategy(GenerationMode.NEGATIVE, **slug)

        @given(cases)
        @settings(max_examples=100, suppress_health_check=list(HealthCheck))
        def check(case):
            response = case.call_and_validate(base_url=service.url, checks=[not_a_server_error])
            statuses.add(response.status_code)

        check()
    assert {200, 422} <= statuses
