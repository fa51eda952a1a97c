"""Every route that someone who has not signed in can read."""

from fastapi.routing import iter_route_contexts


def public_paths(site, ward, but_from=()):
    """From the app's own routes, so a new one is included. A new kind of parameter fails here."""
    known = {"slug": site.slug, "name": ward, "token": "A" * 32, "digest": "0"}
    return [
        route.path_format.format(**known)
        for route in iter_route_contexts(site.app.routes)
        if "GET" in route.methods and not route.path.startswith("/console")
        if not route.endpoint.__module__.startswith(but_from)
    ]
