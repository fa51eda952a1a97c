<?xml version="1.0" encoding="utf-8"?>
{% set home = "/e/" ~ showing.listing.slug %}
{% set unreal = setup.simulated or showing.listing.visibility == "rehearsal" %}
{% macro figure(exact) -%}
{% set interval = exact|shown %}
{{ _("%(estimate)s (95%% interval: %(low)s to %(high)s)", estimate=interval.estimate|number, low=interval.low|number, high=interval.high|number) }}
{%- endmacro %}
{% macro post(update) -%}
{% set total = update.headline.total %}
{{ _("Simulated.") ~ " " if unreal }}{{ setup.name }} · {% if update.closed -%}
{{ _("Polls have closed. Unofficial estimate of in-person voters: %(count)s.", count=figure(total.so_far)) }}
{%- else -%}
{{ _("Unofficial estimate of in-person voters by %(time)s: %(count)s.", time=update.minute|time, count=figure(total.so_far)) }}
{%- if total.at_close %} {{ _("Forecast for closing: %(count)s.", count=figure(total.at_close)) }}{% endif %}
{%- endif %}
{%- endmacro %}
<feed xmlns="http://www.w3.org/2005/Atom" xml:lang="{{ language.code }}">
  <id>{{ identify("feed") }}</id>
  <title>{{ setup.name }} · {{ _("Live turnout") }}</title>
  <subtitle>{{ _("Unofficial estimate of in-person voters of all parties") }}</subtitle>
  <updated>{{ updates[0].headline.published_at if updates else showing.document.published_at }}</updated>
  <author><name>{{ _("Live turnout") }}</name></author>
  <link rel="self" type="application/atom+xml" href="{{ origin }}{{ url(home ~ '/feed.atom') }}"/>
  <link rel="alternate" type="text/html" href="{{ origin }}{{ url(home) }}"/>
  {% for update in updates %}
  <entry>
    <id>{{ identify((update.minute, update.closed)) }}</id>
    <title>{{ post(update) }}</title>
    <updated>{{ update.headline.published_at }}</updated>
    {# Some posting tools tell entries apart by their links. #}
    <link rel="alternate" type="text/html" href="{{ origin }}{{ url(home, update=update.minute) }}"/>
    <content type="text">{{ post(update) }} {{ ngettext("From %(count)s report.", "From %(count)s reports.", update.headline.reports, count=update.headline.reports|number) }}</content>
  </entry>
  {% endfor %}
</feed>
