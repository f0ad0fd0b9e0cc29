"""The reducer's passes. Each proposes smaller cases, which `triage.reduce` tests."""
