// Conveniences for the set-up pages, which all work without them.
"use strict";

{
  const zones = document.getElementById("timezone");
  if (zones && !zones.value) {
    zones.value = Intl.DateTimeFormat().resolvedOptions().timeZone;
    if (zones.selectedIndex < 0) zones.selectedIndex = 0;
  }

  // A large workbook takes some seconds to read.
  document.addEventListener("submit", (event) => event.submitter?.setAttribute("aria-busy", "true"));
  addEventListener("pageshow", () => document.querySelector("button[aria-busy]")?.removeAttribute("aria-busy"));
}
