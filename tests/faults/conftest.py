import pytest

from tests.faults.deployment import Deployment
from tests.faults.voters import Voters


@pytest.fixture
def deploy():
    """deploy(url) is a Deployment that ends with the test, and shows its logs if that fails."""
    deployments = []

    def deploy(database_url, **settings):
        deployments.append(Deployment(database_url, log_level="debug", **settings))
        return deployments[-1]

    yield deploy
    for deployment in deployments:
        for program in deployment.programs:
            print(program.log()[-5000:])
        deployment.close()


@pytest.fixture
def go_live(deploy, town):
    """go_live(url) gives a deployment, its one `turnout serve`, and voters already sending."""

    def go_live(database_url, *options, **settings):
        deployment = deploy(database_url, **settings).open(town.election, town.reports)
        site = deployment.serve(*options)
        deployment.published(site)
        voters = deployment.enter_context(Voters(deployment, site))
        voters.send()
        return deployment, site, voters

    return go_live
