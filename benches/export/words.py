"""Words that are one token each, so that a text of any exact length can be made without a tokenizer."""

from transformers import PreTrainedTokenizerBase

# Common enough to survive any pruning of our vocabularies.
WORDS = """
the a my it is was not and but when then after before still again never always very on off in out with from car light
water power screen door engine sound key road night morning time day week house work start stop turn open close run look
""".split()  # noqa: SIM905


def token_ids(tokenizer: PreTrainedTokenizerBase) -> dict[str, int]:
    """GPT-2 has another token for a word that opens a text, so " word" and "word" are both listed."""
    spellings = [space + word for word in WORDS for space in ("", " ")]
    encoded = {spelling: tokenizer.encode(spelling, add_special_tokens=False) for spelling in spellings}
    if split := [spelling for spelling, ids in encoded.items() if len(ids) != 1]:
        raise ValueError(f"{tokenizer.name_or_path} splits {split}")
    return {spelling: ids[0] for spelling, ids in encoded.items()}
