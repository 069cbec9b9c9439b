title: "The shipped models"
description: "Rebuilds the shipped models from a data folder. README.md describes the folder."

vars:
  data: "../../../shared/data"
  models: "../../spacy_suicide_sent/models"
  # The part of each source to use. 0.002 tries every step in a few minutes.
  share: 1

directories: ["work"]

workflows:
  all: [encoder, teach-network, network, teach-linear, assemble, fingerprints, install]

commands:
  - name: encoder
    help: "Fine-tune the encoder. A stopped run resumes from work/checkpoints."
    script:
      - "python scripts/train_encoder.py ${vars.data} work --share ${vars.share}"
    deps: [scripts/train_encoder.py, scripts/sources.py, sentences, contrasts, pairs, labels]
    outputs: [work/encoder]

  - name: teach-network
    help: "Let the encoder label unlabelled text"
    script:
      - "python scripts/teach_network.py ${vars.data} work --share ${vars.share}"
    deps: [work/encoder]
    outputs: [work/encoder-scores]

  - name: network
    help: "Fine-tune the small network. A stopped run resumes from work/checkpoints."
    script:
      - "python scripts/train_network.py ${vars.data} work --share ${vars.share}"
    deps: [scripts/train_network.py, work/encoder-scores]
    outputs: [work/network]

  - name: teach-linear
    help: "Let the network label more of it"
    script:
      - "python scripts/teach_linear.py ${vars.data} work --share ${vars.share}"
    deps: [work/network]
    outputs: [work/network-scores]

  - name: assemble
    help: "Train the word-based voters, and choose each model's settings on the held-out records"
    script:
      - "python scripts/assemble.py ${vars.data} work --share ${vars.share}"
    deps: [scripts/assemble.py, work/encoder, work/network, work/network-scores]
    outputs: [work/models]

  - name: fingerprints
    help: "Take one-way fingerprints of the real training text, by which evaluate knows it"
    script:
      - "python scripts/build_fingerprints.py ${vars.data} work --share ${vars.share}"
    deps: [scripts/build_fingerprints.py, scripts/sources.py, labels]
    outputs: [work/models/training_text]

  - name: install
    help: "Copy the models into the package, and rebuild the table of word scores"
    script:
      - "python -c \"import shutil; shutil.copytree('work/models', '${vars.models}', dirs_exist_ok=True)\""
      - "python scripts/build_word_scores.py ${vars.models}"

  - name: goemotions
    help: "Train the tuned system on GoEmotions alone, and score it on its test set"
    script:
      - "python scripts/write_goemotions.py ${vars.data} work"
      - "python -m corpus_tools train work/goemotions-train.jsonl -o work/goemotions-tuned"
      - "python -m corpus_tools evaluate work/goemotions-test.jsonl --model work/goemotions-tuned"
