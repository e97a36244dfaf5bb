"""How often the rules mark a human translation, and how many planted faults they catch."""
