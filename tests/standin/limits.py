"""Discord's documented limits. The stand-in refuses what Discord would refuse."""

MIB = 1024 * 1024


def message_faults(body, files, editing=False):
    if len(body.get("content") or "") > 2000:
        yield "content is over 2,000 characters"
    if not editing and not (body.get("content") or body.get("embeds") or files):
        yield "the message is empty"
    if len(str(body.get("nonce") or "")) > 25:
        yield "the nonce is over 25 characters"
    if len(files) > 10 or any(len(file.data) > 10 * MIB for file in files):
        yield "too many files, or one over 10 MiB"
    if any(len(file.alt or "") > 1024 for file in files):
        yield "alt text is over 1,024 characters"
    rows = body.get("components") or []
    if len(rows) > 5 or any(not 1 <= len(row["components"]) <= 5 for row in rows):
        yield "components do not fit five rows of five"
    controls = [item for row in rows for item in row["components"]]
    ids = [item["custom_id"] for item in controls if "custom_id" in item]
    if len(set(ids)) < len(ids) or any(len(custom_id) > 100 for custom_id in ids):
        yield "a custom_id is repeated or over 100 characters"
    if any(len(item.get("label", "")) > 80 for item in controls):
        yield "a button label is over 80 characters"
    if any(len(item.get("options", [])) > 25 for item in controls):
        yield "a menu has over 25 options"


def modal_inputs(modal):
    """Each text input of a form, with its label."""
    for row in modal["components"]:
        for item in row.get("components") or [row["component"]]:
            yield row.get("label") or item.get("label", ""), item


def modal_faults(modal):
    if len(modal["title"]) > 45 or len(modal["custom_id"]) > 100:
        yield "the form's title is over 45 characters, or its custom_id over 100"
    if not 1 <= len(modal["components"]) <= 5:
        yield "a form holds one to five components"
    for label, item in modal_inputs(modal):
        if len(label) > 45 or len(item.get("placeholder") or "") > 100:
            yield "a label is over 45 characters, or a placeholder over 100"
        if len(item.get("value") or "") > 4000:
            yield "a text input is over 4,000 characters"


def choice_faults(choices):
    if len(choices) > 25:
        yield "over 25 choices"
    if any(not 1 <= len(c["name"]) <= 100 or len(str(c["value"])) > 100 for c in choices):
        yield "a choice is empty or over 100 characters"


def _length(definition):
    parts = [*definition.get("options", []), *definition.get("choices", [])]
    own = sum(len(str(definition.get(key, ""))) for key in ("name", "description", "value"))
    return own + sum(map(_length, parts))


def command_faults(command):
    name, options = command["name"], command.get("options", [])
    if len(name) > 32 or not 1 <= len(command["description"]) <= 100:
        yield f"{name}: the name is over 32 characters, or the description over 100"
    if len(options) > 25:
        yield f"{name}: over 25 options"
    if _length(command) > 8000:
        yield f"{name}: the definition is over 8,000 characters"
    required = [option.get("required", False) for option in options]
    if required != sorted(required, reverse=True):
        yield f"{name}: a required option follows an optional one"
    yield from choice_faults(command.get("choices", []))
    for option in options:
        yield from command_faults(option)
