"""How far each proposer can be trusted in a survey."""
