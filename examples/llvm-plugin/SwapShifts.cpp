// A pass plugin with a planted fault: it turns `ashr` into `lshr`.
//
// It runs as `swap-shifts` in a pass list, and at the end of each level's own pipeline.

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Plugins/PassPlugin.h"

using namespace llvm;

namespace {
struct PlantedFault : PassInfoMixin<PlantedFault> {
  PreservedAnalyses run(Function &F, FunctionAnalysisManager &) {
    for (Instruction &I : make_early_inc_range(instructions(F))) {
      if (I.getOpcode() != Instruction::AShr)
        continue;
      errs() << "swapping a shift\n";
      I.replaceAllUsesWith(
          BinaryOperator::CreateLShr(I.getOperand(0), I.getOperand(1), "", I.getIterator()));
      I.eraseFromParent();
    }
    return PreservedAnalyses::none();
  }
  static bool isRequired() { return true; }
};
} // namespace

extern "C" PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "SwapShifts", "1", [](PassBuilder &Builder) {
            Builder.registerPipelineParsingCallback(
                [](StringRef Name, FunctionPassManager &Passes,
                   ArrayRef<PassBuilder::PipelineElement>) {
                  if (Name == "swap-shifts")
                    Passes.addPass(PlantedFault());
                  return Name == "swap-shifts";
                });
            Builder.registerScalarOptimizerLateEPCallback(
                [](FunctionPassManager &Passes, OptimizationLevel) {
                  Passes.addPass(PlantedFault());
                });
          }};
}
