"""How a reply from Inspect AI's model layer ended."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from inspect_ai.model import ModelOutput

_STATUSES = {"max_tokens": "cut_off", "model_length": "cut_off", "content_filter": "filtered"}


def delivered(output: "ModelOutput") -> tuple[dict[str, Any], str]:
    """The fields of a `Delivery`, and the reply. After a provider's error, the text is what that said."""
    usage, stop = output.usage, output.stop_reason if output.choices else None
    cached = (usage.input_tokens_cache_read or 0) + (usage.input_tokens_cache_write or 0) if usage else 0
    facts = {
        "stop_reason": stop,
        "input_tokens": usage and usage.input_tokens + cached,
        "output_tokens": usage and usage.output_tokens,
    }
    # Inspect turns some refused requests into a reply whose text is the provider's error.
    is_refused = stop in ("model_length", "content_filter") and not (usage and usage.output_tokens)
    if stop is None or output.error or (is_refused and stop == "model_length"):
        said = output.error or (output.completion if stop else "its answer holds no message")
        return {"status": "provider_error", **facts}, said
    reply = "" if is_refused else output.completion
    return {"status": _STATUSES.get(stop, "complete" if reply.strip() else "empty"), **facts}, reply
