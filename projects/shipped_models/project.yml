title: "The shipped models"
description: "Rebuilds the encoder and the default model from a data folder. README.md describes the folder."

vars:
  data: "../../../shared/data"
  models: "../../spacy_suicide_sent/models"

directories: ["work"]

workflows:
  all: [prepare, encoder, contrasts, teach, default, install]

commands:
  - name: prepare
    help: "Write each source as a corpus, with the labels that it covers and its weight"
    script:
      - "python scripts/prepare.py ${vars.data} work"
    deps: [scripts/prepare.py, sentences, contrasts, labels]
    outputs: [work/labelled, work/unlabelled, work/contrasts.jsonl, work/reminders.jsonl]

  - name: encoder
    help: "Fine-tune the encoder"
    script:
      - "python -m corpus_tools train work/labelled --system encoder --epochs 2 --ripper none --group-by author -o work/teacher"
    deps: [work/labelled]
    outputs: [work/teacher]

  - name: contrasts
    help: "Give it a short pass over negated feelings and other people's"
    script:
      - "python -m corpus_tools train work/contrasts.jsonl work/reminders.jsonl --base work/teacher --epochs 1 --ripper none -o work/encoder"
    deps: [work/teacher, work/contrasts.jsonl, work/reminders.jsonl]
    outputs: [work/encoder]

  - name: teach
    help: "Let the encoder label the unlabelled real text"
    script:
      - "python -m corpus_tools annotate work/unlabelled --model work/teacher -o work/taught.jsonl"
    deps: [work/teacher, work/unlabelled]
    outputs: [work/taught.jsonl]

  - name: default
    help: "Train the default model on the labels and on the encoder's scores"
    script:
      - "python -m corpus_tools train work/labelled work/contrasts.jsonl --taught work/taught.jsonl --group-by author -o work/default"
    deps: [work/labelled, work/contrasts.jsonl, work/taught.jsonl]
    outputs: [work/default]

  - name: install
    help: "Copy both models into the package, and rebuild the table of word scores"
    script:
      - "python -c \"import shutil; [shutil.copytree(f'work/{name}/suicide_sent', f'${vars.models}/{name}', dirs_exist_ok=True) for name in ('default', 'encoder')]\""
      - "python scripts/build_word_scores.py"

  - name: goemotions
    help: "Train both systems on GoEmotions alone, and score them on its test set"
    script:
      - "python -m corpus_tools train work/goemotions-train.jsonl -o work/goemotions-tuned"
      - "python -m corpus_tools train work/goemotions-train.jsonl --system encoder --epochs 1 --ripper none -o work/goemotions-encoder"
      - "python -m corpus_tools evaluate work/goemotions-test.jsonl --model work/goemotions-tuned --model work/goemotions-encoder"
