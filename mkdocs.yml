site_name: exactodds
site_description: Exact odds for games of chance, with working that a machine has checked

theme:
  name: material
  font: false
  icon:
    logo: material/dice-multiple
  features: [navigation.sections, navigation.footer]
  palette:
    - media: "(prefers-color-scheme: light)"
      scheme: default
      primary: teal
      toggle: { icon: material/weather-night, name: Switch to dark }
    - media: "(prefers-color-scheme: dark)"
      scheme: slate
      primary: teal
      toggle: { icon: material/weather-sunny, name: Switch to light }

extra:
  generator: false
extra_css: [assets/working.css, assets/site.css, assets/examples.css]
extra_javascript: [assets/anchors.js]
exclude_docs: _build/
hooks: [docs/_build/hooks.py, docs/_build/playground/hook.py]
watch: [exactodds]

validation:
  anchors: warn
  omitted_files: warn

plugins:
  - search
  - markdown-exec:
      ansi: false
  - mkdocstrings:
      handlers:
        python:
          options:
            docstring_options: { warn_missing_types: false }
            docstring_section_style: list
            extensions: [dataclasses, docs/_build/reference/extension.py]
            heading_level: 3
            inherited_members: true
            members_order: source
            merge_init_into_class: true
            filters: ["!^_"]
            show_bases: false
            show_root_heading: true
            show_root_full_path: false
            show_signature_annotations: true
            show_source: false

markdown_extensions:
  - admonition
  - pymdownx.details
  - pymdownx.highlight:
      pygments_lang_class: true
  - pymdownx.superfences
  - toc:
      permalink: true
      toc_depth: 3

nav:
  - Home: index.md
  - Playground: playground.md
  - For students:
      - A first course:
          - course/index.md
          - course/counting.md
          - course/events.md
          - course/conditioning.md
          - course/variables.md
          - course/families.md
          - course/expectation.md
          - course/continuous.md
          - course/joint.md
          - course/chains.md
      - Games:
          - expected-value.md
          - craps.md
          - poker.md
          - video-poker.md
          - racing.md
          - lotteries.md
          - gacha.md
          - roulette.md
      - textbook.md
      - mistakes.md
      - verifying.md
  - For teachers:
      - teaching.md
      - students-working.md
      - slips.md
      - authoring.md
  - For game designers:
      - tutorial.md
      - dice.md
      - pools.md
      - cookbook.md
      - simulations.md
      - best-play.md
  - For programmers:
      - api.md
      - command.md
      - files.md
      - checking.md
      - limits.md
      - benchmark.md
      - architecture.md
