#include "scenario/input_draws.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "base/random.hpp"
#include "base/text.hpp"
#include "racksim/input_error.hpp"
#include "scenario/checks/checks.hpp"
#include "scenario/keys/keys.hpp"

namespace racksim {
namespace {

// Only the ranges at these places get their drawn values.
SharedScenario with_drawn(const Scenario& stated, const InputDraw& draw,
                          const std::vector<std::size_t>& places) {
  Node document = stated.document;
  for (const char* key : {"uncertain", "expect", "sweep"}) document.erase(key);
  document.find("replications")->text = "1";
  for (const std::size_t place : places) {
    const UncertainInput& input = stated.uncertain[place];
    put_drawn_value(document, input.name, draw[place], stated.origin_of(input));
  }
  auto drawn = std::make_shared<Scenario>();
  Problems problems;
  drawn->document = scenario_shape().read(document, drawn.get(), {problems, "", &drawn->involves});
  check_across_keys(*drawn, problems);
  problems.throw_if_any();
  return drawn;
}

[[noreturn]] void refuse_draw(const Scenario& stated, const InputDraw& draw,
                              const std::vector<std::size_t>& places, const InputError& error) {
  Problems problems;
  for (const std::size_t place : places) {
    const UncertainInput& input = stated.uncertain[place];
    problems.add(stated.origin_of(input), "uncertain." + input.name,
                 fmt::format("its draw of {} makes the scenario invalid. Narrow the range, or give "
                             "`values` or `distribution: uniform`, which have no tails",
                             draw[place].spell()));
  }
  try {
    problems.throw_if_any();
  } catch (const InputError& ranges) {
    throw InputError(join({ranges.what(), error.what()}, "\n"));
  }
  throw error;
}

}  // namespace

std::vector<InputDraw> draw_inputs(const Scenario& scenario, int count) {
  std::vector<InputDraw> draws(count);
  std::vector<std::pair<Uniforms, int>> order(count);
  for (const UncertainInput& input : scenario.uncertain) {
    const DrawAddress address{stream_named(input.stream())};
    for (int run = 0; run < count; ++run)
      order[run] = {Random(scenario.seed, run).draw(address), run};
    std::ranges::sort(order);
    std::vector<double> uniforms(count);
    for (int slice = 0; slice < count; ++slice)
      uniforms[order[slice].second] = (slice + order[slice].first[1]) / count;
    for (auto draw = draws.begin(); const RangeValue& value : input.draw(uniforms))
      draw++->push_back(value);
  }
  return draws;
}

std::vector<double> amounts_of(const std::vector<InputDraw>& draws, std::size_t input) {
  std::vector<double> amounts;
  amounts.reserve(draws.size());
  for (const InputDraw& draw : draws) amounts.push_back(draw[input].amount);
  return amounts;
}

void try_draw(const Scenario& stated, const InputDraw& draw,
              const std::function<void(SharedScenario)>& try_out) {
  std::vector<std::size_t> places(draw.size());
  std::iota(places.begin(), places.end(), 0);
  try {
    try_out(with_drawn(stated, draw, places));
  } catch (const InputError& error) {
    // A range is not at fault if the scenario is invalid without its draw too.
    InputError last = error;
    for (std::size_t place = draw.size(); place-- > 0;) {
      std::vector<std::size_t> others = places;
      std::erase(others, place);
      try {
        try_out(with_drawn(stated, draw, others));
      } catch (const InputError& still) {
        places = others;
        last = still;
      }
    }
    refuse_draw(stated, draw, places, last);
  }
}

}  // namespace racksim
