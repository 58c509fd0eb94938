- id: derivations
  name: derivations audit
  description: Find the wrong steps in mathematical notes.
  entry: derivations audit
  args: [--]  # a file's name may begin with a hyphen
  language: python
  files: (?i)\.(md|markdown|mdown|mkd|qmd|rmd|rmarkdown|jmd|mdx|tex|ltx|latex|txt|ipynb)$
  require_serial: true  # one run already uses all cores
