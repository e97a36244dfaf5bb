"""The layouts of evaluation campaigns and shared tasks."""
