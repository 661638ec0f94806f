site_name: variata
site_description: Text data augmentation that keeps labels right.
theme: readthedocs
nav:
  - Start: index.md
  - Guides:
      - Augmenting text: augmenting.md
      - Spans and tags: tagging.md
      - Data sets: data-sets.md
      - Command line: command-line.md
      - Training: training.md
      - Clusters: clusters.md
      - Evaluating and tuning: evaluating.md
      - Presets: presets.md
  - Methods:
      - Catalogue: catalogue.md
      - Published methods: published-methods.md
      - Synonyms: synonyms.md
      - Word vectors: word-vectors.md
      - Noise: noise.md
      - Language models: models.md
      - Chinese, Japanese and Thai: segmenting.md
  - Reference:
      - File formats: formats.md
      - Results: results.md
      - Speed: speed.md
      - Architecture: architecture.md
      - Writing a transform: writing-a-transform.md
  - Moving:
      - From nlpaug: from-nlpaug.md
      - From augtxt: from-augtxt.md
