from balaf_gui.core.layers import Phase
from balaf_gui.engine.session import Snapshot


def phase_sentence(snapshot: Snapshot, learner: int, phase: Phase) -> str:
    return phase.name
