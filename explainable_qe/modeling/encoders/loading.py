"""Loading an encoder by its architecture."""

import torch
import transformers

from explainable_qe.modeling.encoders.base import Encoder
from explainable_qe.modeling.encoders.bert import BertEncoder
from explainable_qe.modeling.encoders.deberta import DebertaEncoder
from explainable_qe.modeling.encoders.m2m import M2MEncoder
from explainable_qe.modeling.settings import EncoderSettings
from explainable_qe.modeling.storage.hub import fetch_encoder, pretrained
from explainable_qe.utils.errors import QEError

_ARCHITECTURES: dict[str, type[BertEncoder | M2MEncoder]] = {
    "bert": BertEncoder,
    "roberta": BertEncoder,
    "xlm-roberta": BertEncoder,
    "deberta-v2": DebertaEncoder,
    "m2m_100": M2MEncoder,
}


def load_encoder(settings: EncoderSettings, device: torch.device) -> Encoder:
    folder = fetch_encoder(settings.name, settings.revision, ["config.json"])
    config = pretrained(transformers.AutoConfig, str(folder))
    if config.model_type not in _ARCHITECTURES:
        raise QEError(f"{settings.name} is a {config.model_type} model. Use one of: {', '.join(_ARCHITECTURES)}.")
    if settings.shared_layers >= config.num_hidden_layers:
        raise QEError(f"{settings.name} has {config.num_hidden_layers} layers. Share fewer than that.")
    return _ARCHITECTURES[config.model_type](settings, config, device)
