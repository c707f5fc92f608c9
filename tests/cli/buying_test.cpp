// provision, size --bought and the workbooks, as a planner uses them.
#include "base/text.hpp"
#include "report/reporting.hpp"

namespace racksim::testing {
namespace {

using ::testing::AllOf;
using ::testing::Contains;
using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::StartsWith;

class Buying : public Reporting {
 protected:
  Buying() {
    scratch.write("own.yaml", R"(
name: =1+1 _x0041_ é
start: 2027-01-04
duration: 10d
replications: 4
platforms: {clemente: {purchase_price: 3e6}}
power: {}
cost: {currency: EUR, crew_hour: 100, kwh: 0.1}
faults:
  classes: {'007': {component: host, mtbf: 2000h, repair: 6h}}
  shop: {hands_on: 2h, parts: {'@tray': {classes: ['007'], stock: 5, lead: 2d, price: 100000}}}
job: {gpus: 1024, work: 5d}
uncertain: {job.recovery.restart: {low: 2min, high: 30min}}
)");
  }

  // By sheet, the rows as maps from the header to each cell's value and type.
  Json workbook_of(const std::string& command) const {
    scratch.write("read.py", R"(
import json, openpyxl
book = openpyxl.load_workbook("r.xlsx")
assert all(cell.data_type != "f" for sheet in book for row in sheet for cell in row)
sheets = {sheet.title: list(sheet.values) for sheet in book}
print(json.dumps({name: [dict(zip(rows[0], row)) for row in rows[1:]] for name, rows in sheets.items()}))
)");
    return Json::parse(output_of("racksim " + command + " -o r.xlsx && /usr/bin/python3 read.py"));
  }
  bool lacks_openpyxl() const {
    return scratch.shell("/usr/bin/python3 -c 'import openpyxl'").status != 0;
  }

  static void expect_as_in_json(const Json& row, const Json& figures) {
    std::string key = row.at("Key");
    const Json& within = key.starts_with("outlook.") ? figures.at("outlook") : figures;
    if (key.starts_with("outlook.")) key.erase(0, key.find('.') + 1);
    const std::vector<std::string> parts = split(key, '.');
    const Json& figure = within.at(parts.size() == 1 ? "metrics" : parts.front()).at(parts.back());
    const Json estimate = figure.is_number() ? Json{{"mean", figure}} : figure;
    for (const auto& [column, field] :
         {std::pair("Mean", "mean"), {"P5", "p5"}, {"P50", "p50"}, {"P95", "p95"}}) {
      if (!estimate.contains(field) || estimate.at(field).is_null()) continue;
      const double value = estimate.at(field);
      EXPECT_NEAR(row.at(column).get<double>(), value, 1e-14 * std::abs(value))
          << key << " " << column;
    }
  }
};

TEST_F(Buying, AWorkbookHasTheFiguresOfTheJsonAndTextAsText) {
  if (lacks_openpyxl()) GTEST_SKIP() << "needs the package python3-openpyxl";
  const Json json = Json::parse(output_of("racksim run own.yaml --format json"));
  const Json book = workbook_of("run " + scratch.path("own.yaml"));
  for (const char* sheet : {"Figures", "Ledger"}) {
    for (const Json& row : book.at(sheet)) expect_as_in_json(row, json);
  }
  EXPECT_GT(book.at("Figures").size(), 150);
  EXPECT_EQ(book.at("Ledger").size(), 2 * json.at("ledger").size());
  EXPECT_EQ(book.at("Causes").at(0).at("Cause"), "007");
  EXPECT_NEAR(book.at("Causes").at(0).at("Faults"), json.at("causes").at("007").at("faults"), 1e-9);
  EXPECT_EQ(book.at("Parts").at(0).at("Part"), "@tray");
  EXPECT_THAT(book.at("Answer").at(0).at("Value").get<std::string>(),
              StartsWith("=1+1 _x0041_ é: "));
  const auto value_of = [&](const std::string& key) {
    return std::ranges::find(book.at("Assumptions"), Json(key),
                             [](const Json& row) { return row.at("Key"); })
        ->at("Value");
  };
  EXPECT_EQ(value_of("job.gpus"), 1024);
  EXPECT_EQ(value_of("cost.currency"), "EUR");
  EXPECT_THAT(book.dump(), Not(HasSubstr(scratch.path())));
  output_of("cp r.xlsx first && sleep 1 && racksim run " + scratch.path("own.yaml") +
            " -o r.xlsx && cmp first r.xlsx");
}

TEST_F(Buying, EachStudyHasAWorkbook) {
  if (lacks_openpyxl()) GTEST_SKIP() << "needs the package python3-openpyxl";
  const std::string sweep = "sweep own.yaml --vary cluster.spares.domains=0,1";
  const Json points = Json::parse(output_of("racksim " + sweep + " --format json")).at("points");
  const Json book = workbook_of(sweep);
  for (const Json& row : book.at("Figures"))
    expect_as_in_json(row, points.at(row.at("Spare racks").get<std::size_t>()));
  EXPECT_EQ(book.at("Designs").size(), 2);
  EXPECT_EQ(book.at("Causes").size(), 2);
  EXPECT_EQ(workbook_of("compare own.yaml --vary job.step=1s,9s").at("Differences").at(0).at("Key"),
            "goodput");
  EXPECT_EQ(workbook_of("optimize own.yaml --vary job.step=1s,9s --maximize goodput")
                .at("Designs")
                .at(0)
                .at("Verdict"),
            "winner");
  EXPECT_EQ(
      workbook_of("sensitivity own.yaml --vary job.gpus=512,2048").at("Inputs").at(0).at("Low"),
      512);
  EXPECT_THAT(output_of("racksim run own.yaml --format xlsx 2>&1", 2),
              HasSubstr("Add -o FILE.xlsx"));
}

// 288 hosts that fail each 500 hours keep 3.5 crews busy.
TEST_F(Buying, ProvisionShowsOneCrewTooFewAndDoesNotRecommendIt) {
  const Json answer = Json::parse(
      output_of("racksim provision own.yaml --format json --set cost.crew_hour=1e5 --set "
                "faults.shop.hands_on=6h --set faults.classes.007.mtbf=500h --vary "
                "cluster.spares.gpus_per_domain=8 --vary cluster.spares.domains=0 --vary "
                "faults.shop.parts.@tray.stock=50"));
  EXPECT_EQ(answer.at("winner").at("values").at("faults.shop.crews"), 4);
  EXPECT_EQ(answer.at("steps").at(1).at("values").at("faults.shop.crews"), 3);
  EXPECT_THAT(answer.at("warnings").dump(), HasSubstr("Fewer than 4 crews"));
}

TEST_F(Buying, ProvisionWarnsOfAMixThatCollapsesWithinTheRanges) {
  const std::string command =
      "racksim provision own.yaml --vary cluster.spares.gpus_per_domain=8 --vary "
      "cluster.spares.domains=0 --vary faults.shop.parts.@tray.stock=12 --vary faults.shop.crews=1 "
      "--format json 2>&1";
  EXPECT_THAT(output_of(command), Not(HasSubstr("loses over half")));
  EXPECT_THAT(
      output_of(command + " --set 'uncertain={faults.classes.007.mtbf: {low: 50h, high: 2500h}}'"),
      HasSubstr("loses over half"));
}

TEST_F(Buying, ProvisionTellsWhatToBuyAndWhatAStepDoes) {
  open("provision own.yaml --require 'goodput>=90%'");
  EXPECT_EQ(result.at("minimize"), "cost.per_productive_gpu_hour");
  EXPECT_EQ(result.at("ranges").size(), 4);
  const Json& winner = result.at("winner");
  EXPECT_GE(winner.at("metrics").at("goodput").at("ci95").at(0), 0.9);
  for (const Json& step : result.at("steps")) {
    Json values = step.at("values");
    if (step.at("step") == 0) continue;
    const std::string key = step.at("key");
    EXPECT_EQ(values.at(key) > winner.at("values").at(key), step.at("step") == 1);
    values[key] = winner.at("values").at(key);
    EXPECT_EQ(values, winner.at("values"));
  }
  EXPECT_GE(result.at("steps").size(), 5);
  EXPECT_EQ(result.at("steps").at(0).at("metrics"), winner.at("metrics"));
  const Json::json_pointer cost("/cost/per_productive_gpu_hour/mean");
  for (const Json& next : result.at("runners_up")) EXPECT_GT(next.at(cost), winner.at(cost));
  EXPECT_THAT(shown("answer"), AllOf(StartsWith("Keep "), HasSubstr(" in stock (@tray)")));
  const std::string top = shown("text").substr(0, shown("text").find("One step fewer"));
  EXPECT_THAT(top, AllOf(HasSubstr("Cost of a productive GPU-hour"), HasSubstr(" EUR"),
                         HasSubstr("2027-01-"), HasSubstr("with the uncertain inputs"),
                         HasSubstr("Chance of running out"), Not(HasSubstr("cluster."))));
  EXPECT_THAT(page.found.at("keys"), Contains("cluster.spares.domains"));
}

TEST_F(Buying, ProvisionWithoutPricesTakesTheLeastHardware) {
  const std::string command =
      "racksim provision own.yaml --set platforms=null --set cost=null --vary "
      "faults.shop.parts.@tray.stock=9 ";
  const Json found = Json::parse(output_of(command + "--require 'goodput>=90%' --format json"));
  EXPECT_EQ(found.at("minimize"), "shop.reserve");
  EXPECT_LE(found.at("winner").at("values").at("faults.shop.crews"), 2);
  EXPECT_THAT(output_of(command + "2>&1", 2), HasSubstr("Add a requirement"));
  EXPECT_THAT(output_of(command + "--require 'goodput>=99.99%'", 1), StartsWith("None of "));
}

TEST_F(Buying, ProvisionNamesTheSpareGpusThatWholeReplicasLeave) {
  EXPECT_THAT(output_of("racksim provision buy-140k --set duration=2d --replications 2 --vary "
                        "cluster.spares.domains=2 --vary faults.shop.crews=8 --vary "
                        "faults.shop.parts.tray.stock=500 --set job.work=1d"),
              StartsWith("Keep 8 spare GPUs a rack, 2 spare racks (18 in all), 500"));
}

TEST_F(Buying, ProvisionSaysWhyItHasNoAnswer) {
  const auto told = [&](const std::string& flags, int status) {
    return output_of("racksim provision own.yaml " + flags + " 2>&1", status);
  };
  EXPECT_THAT(told("--vary crews=1,2", 2), HasSubstr("faults.shop.crews"));
  EXPECT_THAT(told("--vary faults.shop.hands_on=1,2", 2), HasSubstr("it needs a unit"));
  EXPECT_THAT(told("--set platforms=null --set cost=null --minimize cost.total", 2),
              HasSubstr("`purchase_price`"));
  EXPECT_THAT(told("--require 'goodput>=99.99%'", 1), HasSubstr("More spares would not help"));
}

TEST_F(Buying, SensitivityMovesTheStockAndForMoneyThePrices) {
  const auto swings = [&](const std::string& figure) {
    std::map<std::string, double> found;
    const Json ranked =
        Json::parse(output_of("racksim sensitivity own.yaml --format json --figure " + figure));
    for (const Json& input : ranked.at("inputs"))
      found[input.at("key")] = input.at("swing").at("mean");
    return found;
  };
  const auto of_purchase = swings("cost.purchase");
  EXPECT_NEAR(of_purchase.at("platforms.clemente.purchase_price"), 17 * 3e6 / 2, 1);
  EXPECT_NEAR(of_purchase.at("faults.shop.parts.@tray.stock"), (7 - 3) * 1e5, 1);
  EXPECT_FALSE(swings("goodput").contains("cost.kwh"));
}

TEST_F(Buying, ASumMayBeWrittenInMillions) {
  EXPECT_EQ(output_of("racksim run own.yaml --set platforms.clemente.purchase_price=3M"),
            output_of("racksim run own.yaml"));
}

TEST_F(Buying, ASweepShowsCostAndShortageWhereTheyVary) {
  const std::string sweep =
      "racksim sweep own.yaml --set cluster.spares.gpus_per_domain=0 --vary "
      "cluster.spares.domains=";
  EXPECT_THAT(output_of(sweep + "0,9"),
              AllOf(HasSubstr("(EUR)"), HasSubstr("cost.per_productive_gpu_hour"),
                    HasSubstr("hardware_short_share")));
  EXPECT_THAT(output_of(sweep + "30,40 --set platforms=null --set cost=null"),
              AllOf(Not(HasSubstr("cost.")), Not(HasSubstr("short"))));
}

TEST_F(Buying, TheCheaperHourOfWorkWinsAComparison) {
  EXPECT_THAT(output_of("racksim compare cloud-offers --replications 10"),
              StartsWith("budget against premium: cost of a productive GPU-hour is 0.04"));
  EXPECT_THAT(output_of("racksim compare own.yaml cloud-offers 2>&1", 2),
              HasSubstr("one currency"));
}

// 1,944 domains hold 1,905 and their 2% of spares.
TEST_F(Buying, APurchaseLeavesTheLargestJobThatFits) {
  const auto size = [&](const std::string& flags) {
    return Json::parse(output_of("racksim size --format json " + flags));
  };
  const Json bought = size("--bought 140k");
  EXPECT_EQ(bought.at("active_gpus"), 1905 * 64);
  EXPECT_EQ(bought.at("left_over_gpus"), 140'000 - 1944 * 72);
  EXPECT_GT(size("--gpus " + std::to_string(1906 * 64)).at("gpus"), 140'000);
  EXPECT_EQ(size("prometheus-32k --bought 140k").at("active_gpus"), 59 * 2048);
  EXPECT_EQ(size("buy-140k --bought 140k").at("spare_domains"), 7 * 4);
  EXPECT_THAT(output_of("racksim size --bought 100 2>&1", 2),
              HasSubstr("takes 144 with its spares"));
}

}  // namespace
}  // namespace racksim::testing
