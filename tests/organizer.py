"""An organizer who is signed in to a Service."""

import datetime as dt
import re
from html import unescape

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

    def press(self, response, button, /, **fields):
        """Send the first form on a page that has such a button, as a browser would."""
        for action, form in re.findall(
            r'(?s)<form[^>]* action="([^"#]+)(.*?)</form>', response.text
        ):
            if pressed := re.search(rf"<button[^>]*>{re.escape(button)}</button>", form):
                tags = [*re.findall(r"<input[^>]*>", form), pressed[0]]
                found = re.findall(r'name="(\w+)" value="([^"]*)"', "".join(tags))
                return self.post(action, **{name: unescape(v) for name, v in found} | fields)
        raise AssertionError(f"no button {button!r} on {response.url}")


def words(response):
    """A page's text, without its tags."""
    return " ".join(unescape(re.sub(r"<[^>]*>", " ", response.text)).split())
