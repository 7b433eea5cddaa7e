"""The people who use a shared server: who they are, how they sign in, and what they may store."""
