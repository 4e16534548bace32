import numpy as np
import onnxruntime
import pytest

torch = pytest.importorskip("torch")
pytest.importorskip("natasha", reason="needs the train extra")

from nymgate.detectors.tagger.network import GATE_REACH  # noqa: E402
from nymgate.detectors.tagger.scores import LABELS  # noqa: E402
from nymgate.detectors.tagger.words import FEATURES, PIECES, SPELLING, VECTOR_BYTES, WINDOW  # noqa: E402
from training.tagger import fit  # noqa: E402
from training.tagger.batches import Batch, bits, pack  # noqa: E402
from training.tagger.export import export  # noqa: E402
from training.tagger.network import Network  # noqa: E402


def batch(*lengths):
    rng, columns = np.random.default_rng(0), PIECES + VECTOR_BYTES + len(FEATURES) + 2
    return Batch.of(torch.from_numpy(pack([rng.integers(1, 3, (it, columns)) for it in lengths])).flatten(0, 1))


@pytest.fixture
def network():
    torch.manual_seed(0)
    return Network(torch.randn(200, 130), torch.randn(3, VECTOR_BYTES, 256, 8)).eval()


def test_short_windows_share_a_row_and_keep_their_own_reach():
    reach = batch(2, WINDOW - 1, 3).reach
    assert len(reach) == 2 * WINDOW
    assert reach[WINDOW : WINDOW + 6].tolist() == [[0, 2], [1, 1], [2, 0], [0, 1], [1, 0], [0, 0]]


def test_the_labels_correct_the_teacher_by_half():
    word = batch(1)._replace(allowed=torch.tensor([bits("P")]), begins=torch.tensor([1]))
    labels, begins = fit._targets(torch.zeros(1, len(LABELS) + 1), word)
    assert labels.exp()[0, LABELS.index("PERSON")].item() == pytest.approx(0.5 + 0.5 / len(LABELS))
    assert begins.item() == 0.75


def test_the_gate_sees_as_far_as_the_tagger_assumes(network):
    assert sum(layer.offsets.max() for layer in network.gate.layers) == GATE_REACH


@pytest.mark.filterwarnings("ignore")
def test_the_exported_network_gives_nearly_what_training_computes(network, tmp_path):
    words, chosen = batch(100, 60, 32), torch.tensor([0, 1, 50, 99, 100, 191])
    rows, places = words.rows, torch.arange(WINDOW)
    with torch.no_grad():
        states, _ = network.gate(rows[:, :SPELLING], places, rows[:, SPELLING:], words.reach)
        wanted = network.deep(states, words.reach, torch.isin(places, chosen))[1][chosen, :-1].softmax(-1)
    for name in ("pieces.json", "lexicon.npz", "vectors.npz"):
        (tmp_path / name).touch()
    export(network, words, tmp_path, tmp_path / "model")
    given = {"states": states.numpy(), "reach": words.reach.numpy(), "chosen": chosen.numpy()}
    [scores] = onnxruntime.InferenceSession(tmp_path / "model" / "network.onnx").run(None, given)
    assert scores[:, :-1] == pytest.approx(wanted.numpy(), abs=0.01)
