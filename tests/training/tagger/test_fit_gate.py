import numpy as np
import onnxruntime
import pytest

torch = pytest.importorskip("torch")

from nymgate.detectors.tagger.words import FEATURES, PIECES, VECTOR_BYTES  # noqa: E402
from training.tagger import fit_gate  # noqa: E402
from training.tagger.gate import Gate  # noqa: E402


@pytest.mark.filterwarnings("ignore")
def test_the_exported_gate_scores_a_text_the_same_beside_another(tmp_path):
    torch.manual_seed(0)
    gate = Gate(torch.randn(100, 80), torch.randn(3, VECTOR_BYTES, 256, 8))
    rows = np.random.default_rng(0).integers(1, 3, (20, PIECES + VECTOR_BYTES + len(FEATURES)), np.int32)
    alone = gate(**fit_gate._inputs([rows[:7]])).detach().numpy()
    fit_gate._export(gate, fit_gate._inputs([rows[:3]]), tmp_path / "gate.onnx")
    both = {name: it.numpy() for name, it in fit_gate._inputs([rows[:7], rows[7:]]).items()}
    [beside] = onnxruntime.InferenceSession(tmp_path / "gate.onnx").run(None, both)
    assert beside[:7] == pytest.approx(alone, abs=0.02)
