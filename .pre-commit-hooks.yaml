- id: derivations
  name: derivations audit
  description: Find the wrong steps in mathematical notes.
  entry: derivations audit
  language: python
  files: (?i)\.(md|markdown|qmd|rmd|mdx|tex|ltx|latex|txt|ipynb)$
  require_serial: true  # one run already uses all cores
