title: "Sentence emotions on i2b2-style notes"
description: "Trains the paper's three systems and ours, prints the paper's tables, writes a report and packages ours."

vars:
  name: "suicide_sent_notes"
  version: "0.1.0"

directories: ["assets", "work"]

workflows:
  all: [convert, train, evaluate, report, package]

commands:
  - name: convert
    help: "Convert assets/train and assets/test, or else the invented sample"
    script:
      - "python scripts/convert.py"
    deps: [assets, sample, scripts/convert.py]
    outputs: [work/train.spacy, work/test.spacy]

  - name: train
    help: "Train the paper's three systems, which keep every training line as the paper does, and ours"
    script:
      - "python -m corpus_tools train work/train.spacy -o work/paper-1 --system paper-1 --min-documents 1"
      - "python -m corpus_tools train work/train.spacy -o work/paper-2 --system paper-2 --min-documents 1"
      - "python -m corpus_tools train work/train.spacy -o work/paper-3 --system paper-3 --min-documents 1"
      - "python -m spacy train configs/config.cfg -o work/ours --paths.train work/train.spacy --paths.dev work/test.spacy"
    deps: [work/train.spacy, configs/config.cfg]
    outputs: [work/paper-1, work/paper-2, work/paper-3, work/ours/model-last]

  - name: evaluate
    help: "Print the paper's Tables 2 to 4"
    script:
      - >-
        python -m corpus_tools evaluate work/test.spacy --paper-tables -o work/scores.csv
        --model work/paper-1 --model work/paper-2 --model work/paper-3 --model work/ours/model-last
    deps: [work/test.spacy, work/paper-1, work/paper-2, work/paper-3, work/ours/model-last]
    outputs: [work/scores.csv]
    no_skip: true

  - name: package
    help: "Build a wheel of our system, with no network. Needs the package extra"
    script:
      - "python scripts/prepare_package.py"
      - "python -m spacy package work/ours/model-last work/package -n ${vars.name} -v ${vars.version} --build none --force"
      - "python -m build --wheel --no-isolation --outdir work/dist work/package/en_${vars.name}-${vars.version}"
    deps: [work/ours/model-last]
    outputs: [work/dist]

  - name: report
    help: "Write the test notes, with their errors, as HTML"
    script:
      - "python -m corpus_tools report work/test.spacy --model work/ours/model-last -o work/report.html"
    deps: [work/test.spacy, work/ours/model-last]
    outputs: [work/report.html]
