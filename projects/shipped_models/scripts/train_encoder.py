"""Fine-tunes the encoder: on text of many kinds, and then on distress text in both schemes."""

from common import Mixture, Step
from sources import BOTH_SCHEMES, EMOTIONS

from spacy_suicide_sent.rules.rule_set import RuleSet
from spacy_suicide_sent.training_settings import TrainingSettings
from spacy_suicide_sent.voters.encoder import Encoder
from spacy_suicide_sent.voters.encoder_trainer import EncoderTrainer
from spacy_suicide_sent.voters.trainer import Task

# How often a sentence of each source is drawn in an epoch. The last three sets' labels mean something else.
GENERAL = {
    "notes": 1.5,
    "written": 1,
    "contrasts": 1,
    "cssrs": 0.8,
    "goemotions-relabelled": 0.4,
    "empathetic-relabelled": 0.4,
    "goemotions": 0.03,
    "empathetic": 0.03,
    "email": 0.1,
}
DISTRESS = {"forum": 1, "pairs": 1, "notes": 0.7, "contrasts": 0.5, "cssrs": 0.3, "damaged": 0.3, "written": 0.15}


def mixed(step: Step, weights: dict[str, float], labels: list[str]) -> Mixture:
    return Mixture.of({name: step.gold(step.sources.labelled[name], w) for name, w in weights.items()}, labels)


def fine_tuned(step: Step, mixture: Mixture, epochs: float, base: Encoder | None) -> Encoder:
    settings = TrainingSettings(checkpoints=step.work / "checkpoints", progress=True)
    trainer = EncoderTrainer(Task(mixture.data, RuleSet([]), settings), base)
    trainer.train(mixture.labelled_rows, epochs, pace=1)
    return trainer.voter()


def main(step: Step) -> None:
    general = fine_tuned(step, mixed(step, GENERAL, EMOTIONS), 2, None)
    distress = mixed(step, DISTRESS, BOTH_SCHEMES)
    distress.thin_out_unlabelled()
    step.save(fine_tuned(step, distress, 1, general), "encoder")


if __name__ == "__main__":
    main(Step.from_arguments())
