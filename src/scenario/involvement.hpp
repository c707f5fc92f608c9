// What the mechanisms of a scenario bring into its result. Each says so where its key is declared.
#pragma once

namespace racksim {

struct Involvement {
  // Something is drawn at random, so replications differ and figures have intervals.
  bool chance = false;
  // Something costs time that the closed forms leave out, so they are not shown.
  bool beyond_formulas = false;

  void add(const Involvement& other) {
    chance = chance || other.chance;
    beyond_formulas = beyond_formulas || other.beyond_formulas;
  }
};

}  // namespace racksim
