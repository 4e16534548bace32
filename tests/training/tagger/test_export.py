import numpy as np
import onnxruntime
import pytest

torch = pytest.importorskip("torch")

from nymgate.detectors.tagger.words import FEATURES, PIECES, VECTOR_BYTES  # noqa: E402
from training.tagger.export import Probabilities, export  # noqa: E402
from training.tagger.network import Network  # noqa: E402


@pytest.mark.filterwarnings("ignore")
def test_the_quantised_and_fused_network_gives_nearly_the_same_probabilities(tmp_path):
    torch.manual_seed(0)
    network = Network(3).eval()
    torch.save(network.state_dict(), tmp_path / "weights.pt")
    for name in ("pieces.json", "lexicon.npz", "vectors.npz"):
        (tmp_path / name).touch()
    export(tmp_path / "weights.pt", tmp_path, tmp_path / "model")
    rows = np.random.default_rng(0).integers(1, 3, (1, 9, PIECES + VECTOR_BYTES + len(FEATURES)))
    [scores] = onnxruntime.InferenceSession(tmp_path / "model" / "network.onnx").run(None, {"rows": rows})
    assert scores == pytest.approx(Probabilities(network)(torch.from_numpy(rows)).detach().numpy(), abs=0.02)
