"""The JHU-Microsoft paper's first stages: learning to translate, and synthetic triplets."""
