"""A voter's side of the form, without a browser."""

import re
from dataclasses import replace
from html import unescape
from html.parser import HTMLParser

from app.elections.election import Precinct
from tests.places import small_election


def named_election():
    """Lettered counties of named communes."""
    election = small_election({"AB": 3, "CJ": 2}, ward_label="county", precinct_label="commune")
    names = ["Zlatna", "Abrud", "Întregalde", "Huedin", "Apahida"]
    precincts = (
        Precinct(one.id, one.ward, name)
        for one, name in zip(election.precincts, names, strict=True)
    )
    return replace(election, precincts=tuple(precincts))


class _Forms(HTMLParser):
    def __init__(self):
        super().__init__()
        self.forms = []

    def handle_starttag(self, tag, attributes):
        given = dict(attributes)
        if tag == "form":
            self.forms.append({})
        elif tag == "select":
            self._select = given["name"]
        elif tag == "option" and "selected" in given:
            self.forms[-1][self._select] = given["value"]
        elif tag == "input" and (given.get("type") != "radio" or "checked" in given):
            self.forms[-1][given["name"]] = given["value"]


def fields_in(response, which=-1):
    """What a browser would send from a form on the page."""
    parser = _Forms()
    parser.feed(response.text)
    return parser.forms[which]


def problems_in(response):
    found = re.findall(r'<p class="problem" id="(\w+)-problem">(.*?)</p>', response.text)
    return {field: unescape(text) for field, text in found}


def private_link(response):
    return re.search(r'id="private-link" href="([^"]+)"', response.text)[1]


def submit(site, address="192.0.2.1", path=None, **fields):
    usual = {"ward": "5", "precinct": "7", "time": "9:30", "number": "57"}
    path = path or f"/e/{site.slug}/report"
    return site.client.post(path, data=usual | fields, headers={"X-Forwarded-For": address})


def sent(site):
    return [(one.report.precinct, one.report.minute, one.report.number) for one in site.stored()]
