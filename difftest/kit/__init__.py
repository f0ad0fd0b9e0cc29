"""What every compiler's backend is built from: stages, toolchains and the searches on them."""
