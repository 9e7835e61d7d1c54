"""The grammar: named rules over tokens, each with an example. `parser.py` gives their order."""
