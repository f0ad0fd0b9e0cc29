"""LLVM, through llvmlite."""
