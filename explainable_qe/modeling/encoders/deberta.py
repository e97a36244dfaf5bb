"""DeBERTa v2 and v3 as an encoder, such as an entailment model. Its layers are BERT's, with relative positions."""

from typing import Any

import torch
import transformers
from torch import Tensor, nn

from explainable_qe.modeling.encoders.attention import RelativePositions
from explainable_qe.modeling.encoders.bert import BertEncoder
from explainable_qe.modeling.encoders.layers import Stack, lazy_copy
from explainable_qe.modeling.settings import EncoderSettings
from explainable_qe.utils.errors import QEError


class DebertaEncoder(BertEncoder):
    def __init__(self, settings: EncoderSettings, config: Any, device: torch.device) -> None:
        stated = config.to_dict()
        is_v3 = stated.get("share_att_key") and set(config.pos_att_type or ()) == {"c2p", "p2c"}
        if not is_v3 or stated.get("conv_kernel_size"):
            raise QEError(f"{settings.name} is not laid out as DeBERTa v3 is. Use a DeBERTa v3 model.")
        super().__init__(settings, config, device)

    def _loader(self) -> Any:
        return (
            transformers.AutoModelForSequenceClassification if self._classifies_entailment else transformers.AutoModel
        )

    @property
    def _classifies_entailment(self) -> bool:
        return len(labels := self.config.id2label) == 3 and "entailment" in map(str.lower, labels.values())

    def entailment_head(self) -> nn.Module:
        if not self._classifies_entailment:
            return super().entailment_head()
        model = self._map()
        layers = model.pooler.dense, transformers.activations.ACT2FN[self.config.pooler_hidden_act], model.classifier
        head: nn.Module = lazy_copy(nn.Sequential(*layers)).float()
        return head

    @torch.no_grad()
    def _layers(self, first: int, last: int | None) -> Stack:
        """The positions are projected once, by the pretrained weights. An adapter changes only the content's."""
        encoder = lazy_copy(self._map().base_model.encoder)
        encoder.layer = encoder.layer[first:last]
        table = encoder.float().get_rel_embedding()
        distances = torch.arange(-self.window, self.window + 1)
        buckets = transformers.models.deberta_v2.modeling_deberta_v2.make_log_bucket_position(
            distances, encoder.position_buckets, encoder.max_relative_positions
        )
        rows = (buckets.long() + len(table) // 2).clamp(0, len(table) - 1)

        def by_head(projected: Tensor) -> Tensor:
            return projected.view(len(rows), self.config.num_attention_heads, -1).permute(1, 2, 0).contiguous()

        for inner in (layer.attention.self for layer in encoder.layer):
            inner.query, inner.key, inner.value = inner.query_proj, inner.key_proj, inner.value_proj
            del inner.query_proj, inner.key_proj, inner.value_proj
            # DeBERTa counts from the key to the query, so the query's table runs backwards.
            inner.positions = RelativePositions(
                by_head(inner.key(table)[rows.flip(0)]), by_head(inner.query(table)[rows])
            )
        return Stack(encoder.layer)
