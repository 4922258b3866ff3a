- id: derive
  name: derive
  description: Check the derivations in Markdown, LaTeX, reST and notebooks
  entry: derive check
  language: python
  files: (?i)\.(md|markdown|mdx|qmd|rmd|tex|rst|ipynb)$
  # derive spreads the files over the cores itself.
  require_serial: true
