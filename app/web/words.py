"""The words that elections commonly use for their places and their kinds, for the catalogues."""

from app.messages import translatable

# Singular and plural. An election's word that is not here is shown as it was typed.
PLACE_WORDS = {
    translatable("ward"): translatable("wards"),
    translatable("division"): translatable("divisions"),
    translatable("precinct"): translatable("precincts"),
    translatable("district"): translatable("districts"),
    translatable("election district"): translatable("election districts"),
    translatable("assembly district"): translatable("assembly districts"),
    translatable("polling district"): translatable("polling districts"),
    translatable("polling station"): translatable("polling stations"),
    translatable("county"): translatable("counties"),
    translatable("commune"): translatable("communes"),
    translatable("borough"): translatable("boroughs"),
    translatable("constituency"): translatable("constituencies"),
    translatable("municipality"): translatable("municipalities"),
    translatable("neighborhood"): translatable("neighborhoods"),
    translatable("parish"): translatable("parishes"),
    translatable("region"): translatable("regions"),
    translatable("section"): translatable("sections"),
    translatable("town"): translatable("towns"),
    translatable("township"): translatable("townships"),
}

ELECTION_KINDS = {
    "primary": translatable("%(year)s primary"),
    "general": translatable("%(year)s general"),
    "special": translatable("%(year)s special election"),
    "runoff": translatable("%(year)s runoff"),
    "municipal": translatable("%(year)s municipal election"),
    "referendum": translatable("%(year)s referendum"),
}
