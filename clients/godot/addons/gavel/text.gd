class_name GavelText
extends RefCounted
## Puts the game's texts through Godot's translations, by the keys that `gavel texts` lists.


## The words of a text, such as a definition's title.
static func of(text: Dictionary) -> String:
	return _translate(text.key, text.text)


## The sentence of the most important reason for a refusal.
static func of_reasons(reasons: Array) -> String:
	return _translate(reasons[0].key, reasons[0].sentence) if reasons else ""


## The words of a widget's label, with its placeholders filled in.
static func of_label(label: Dictionary) -> String:
	var pattern: String = _translate(label.text.key, "")
	if pattern.is_empty():
		return label.text.text
	var words: Dictionary[String, String] = {}
	for value: Dictionary in label["values"]:
		words[value.name] = of(value.text)
	# Not String.format, which would look for more placeholders in a player's name.
	var parts: PackedStringArray = pattern.split("{")
	for index: int in range(1, parts.size()):
		var key: String = parts[index].get_slice("}", 0)
		parts[index] = (
			words[key] + parts[index].substr(key.length() + 1)
			if key in words
			else "{" + parts[index]
		)
	return "".join(parts)


## A variable's value, or that of an event's field, in its own type.
static func value_of(value: Dictionary) -> Variant:
	match value.kind:
		"flag":
			return value.number != 0.0
		"number", "deadline":
			return value.number
		"position":
			return value.position
		"text", "name":
			return of(value.text)
	return int(value.number)


static func _translate(key: String, otherwise: String) -> String:
	var words: String = TranslationServer.translate(key)
	return otherwise if words == key else words
