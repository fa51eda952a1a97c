"""An organizer who is signed in to a Service."""

import datetime as dt

from app.accounts.organizers import create_organizer, find_organizer
from app.accounts.sessions import csrf_token, start_session
from app.web.console.access import SESSION_COOKIE

NAME, PASSWORD = "Organizer", "a password for tests"
# Tests move the clock by years, which would end a session begun at their "now".
_FAR_AHEAD = dt.datetime(2100, 1, 1, tzinfo=dt.UTC)


class Console:
    """Requests as an organizer. With `page`, that browser is signed in too."""

    def __init__(self, service, page=None, name=NAME):
        with service.database.write() as connection:
            organizer = find_organizer(connection, name)
            organizer = organizer or create_organizer(connection, name, PASSWORD)
            token = start_session(connection, organizer, _FAR_AHEAD)
        self.client, self.csrf = service.client, csrf_token(token)
        self.headers = {"cookie": f"{SESSION_COOKIE}={token}"}
        if page:
            cookie = {"name": SESSION_COOKIE, "value": token, "url": f"{service.url}/console/"}
            page.context.add_cookies([cookie])

    def get(self, path, **params):
        return self.client.get(path, params=params or None, headers=self.headers)

    def post(self, path, /, files=None, **fields):
        """Send a form, and follow its redirect to the page that the organizer would see."""
        data = {"csrf": self.csrf} | fields
        response = self.client.post(path, data=data, files=files, headers=self.headers)
        return self.get(response.headers["location"]) if response.is_redirect else response
