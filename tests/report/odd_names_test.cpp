// Names from a scenario or a log stay text in every output.
#include <fmt/format.h>

#include "base/text.hpp"
#include "report/reporting.hpp"

namespace racksim::testing {
namespace {

using ::testing::Contains;
using ::testing::HasSubstr;
using ::testing::Not;

// A job's name cannot hold . = [ ] < >.
constexpr const char* odd_job = "@j\",'&amp;\n$(touch ran)`touch ran`;\\";

// The formula leads, and the tag is early enough to be in a label that is cut.
std::string odd(const std::string& start) {
  return start + "<i>\"'&lt;</script><!--<script>\n#SBATCH,$(touch ran)`touch ran`;\\ {} é";
}

// Fails the test unless each row has as many cells as the header, and no cell is a formula.
std::vector<std::string> cells_of(const std::string& csv) {
  std::vector<std::string> cells;
  std::set<std::size_t> widths;
  for (const std::string& line : split(csv.substr(0, csv.size() - 1), '\n')) {
    std::vector<std::string> row(1);
    bool quoted = false;
    for (std::size_t at = 0; at < line.size(); ++at) {
      if (line[at] == '"' && (!quoted || line[at + 1] != '"')) {
        quoted = !quoted;
      } else if (line[at] == ',' && !quoted) {
        row.emplace_back();
      } else {
        row.back() += line[at];
        if (line[at] == '"') ++at;
      }
    }
    EXPECT_FALSE(quoted) << line;
    widths.insert(row.size());
    cells.insert(cells.end(), row.begin(), row.end());
  }
  EXPECT_EQ(widths.size(), 1) << csv;
  for (const std::string& cell : cells) {
    const bool is_number = nlohmann::json::parse(cell, nullptr, false).is_number();
    EXPECT_TRUE(is_number || trim(cell).find_first_of("=+-@") != 0) << cell;
  }
  return cells;
}

class OddNames : public Reporting {
 protected:
  OddNames() {
    Json site{{"name", scenario}, {"duration", "1d"}, {"replications", 2}};
    site["platforms"][platform] = {{"based_on", "clemente"}};
    site["cluster"] = {
        {"platform", platform},
        {"buildings", {{{"name", building}, {"domains", 4}, {"hub", hub}}}},
        {"bag",
         {{"hubs", Json::array({hub, "other"})},
          {"links",
           {{{"from", hub}, {"to", "other"}, {"bandwidth", "8Tb/s"}, {"distance", "1km"}}}}}}};
    site["faults"]["classes"][cause] = {{"component", "host"}, {"mtbf", "5d"}, {"repair", "1h"}};
    site["jobs"][odd_job] = {{"gpus", 128}};
    site["expect"][fmt::format("jobs.{}.goodput", odd_job)] = {{"min", "100%"}};
    scratch.write(file, site.dump());
    scratch.write("odd.json", site.dump());
  }

  ~OddNames() override { EXPECT_THAT(scratch.files(), Not(Contains("ran"))); }

  // The probe's script is the fourth.
  void open_whole(const std::string& arguments) {
    open(arguments);
    EXPECT_THAT(page.found.at("tags"), Not(Contains("i")));
    EXPECT_EQ(page.found.at("scripts"), 4);
  }

  std::string vary_name() const {
    return " --vary " + shell_word("name=" + Json(scenario).dump() + ",plain");
  }

  const std::string scenario = odd("=s");
  const std::string cause = odd("+c");
  const std::string building = odd("-b");
  const std::string hub = odd("@h");
  const std::string platform = odd("=p");
  const std::string file = "=f<i>\"'\n$(touch ran)\\.json";
};

TEST_F(OddNames, InTheReportOfARun) {
  open_whole("run " + shell_word(file));
  EXPECT_THAT(shown("answer"), ::testing::StartsWith(printable(scenario)));
  EXPECT_THAT(page.chart("causes").at("texts"), Contains(cause.substr(0, 41) + "..."));
  EXPECT_EQ(page.dataset("progress").at("label"), odd_job);
  for (const std::string& name : {building, hub, platform})
    EXPECT_THAT(page.found.at("map"), Contains(name.substr(0, 17) + "..."));
  EXPECT_THAT(page.found.at("keys"), Contains("faults.classes." + printable(cause)));
  EXPECT_THAT(page.found.at("cells"), Contains(printable(hub) + " and other"));
  expect_its_command_makes_it_again();
}

TEST_F(OddNames, InTheReportsOfStudies) {
  open_whole("sweep odd.json --vary seed=1,2,3" + vary_name());
  EXPECT_THAT(page.dataset("curves-1").at("label"), HasSubstr("</script><!--"));
  expect_its_command_makes_it_again();
  open_whole("compare odd.json" + vary_name());
  EXPECT_THAT(shown("answer"), HasSubstr("</script><!--"));
  open_whole("optimize odd.json --maximize goodput" + vary_name());
  EXPECT_THAT(shown("text"), HasSubstr("</script><!--"));
  open_whole("sensitivity odd.json");
  EXPECT_THAT(shown("text"), HasSubstr(printable(scenario)));
}

TEST_F(OddNames, FromALog) {
  const auto cell = [](std::string name) { return '"' + name.insert(name.find('"'), "\"") + '"'; };
  std::string log = "host,start,end,cause\n";
  for (int day = 1; day <= 28; ++day) {
    log += fmt::format("{0},2025-01-{1:02} 00:00,2025-01-{1:02} 05:00,{2}\n",
                       cell(odd(fmt::format("={}", day % 9))), day, cell(cause));
  }
  scratch.write(file, log);
  open_whole("fit ./" + shell_word(file) +
             " --hosts 18 --gpus-per-host 4 --model resample -o model.yaml");
  scratch.write("fitted.yaml", "extends: model.yaml\nduration: 30d\njob: {gpus: 64}\n");
  EXPECT_THAT(
      cells_of(output_of("racksim run fitted.yaml -o result --outages -")),
      Contains("'" + join(split(cause, '\n'), " ")));  // A log's line break reads as a space.
}

TEST_F(OddNames, InTheTimeline) {
  const Json trace = Json::parse(
      output_of("racksim run odd.json -o result --timeline - --set 'faults.script=[{at: 1h, "
                "component: bag_link, index: 0, repair: 1h}]'"));
  std::set<std::string> names;
  for (const Json& event : trace.at("traceEvents"))
    names.insert(event.at("ph") == "M" ? event.at("args").at("name") : event.at("name"));
  EXPECT_THAT(names, ::testing::IsSupersetOf({std::string(odd_job), cause, building}));
}

TEST_F(OddNames, InEveryCsv) {
  const std::string guarded = "'" + printable(scenario);
  const std::string of_job = "jobs." + printable(odd_job) + ".goodput";
  const auto cells = [&](const std::string& arguments, int status = 0) {
    return cells_of(output_of("racksim " + arguments + " --format csv", status));
  };
  EXPECT_THAT(cells("run odd.json"), ::testing::IsSupersetOf({guarded, of_job, of_job + "_lo"}));
  EXPECT_THAT(cells("check " + shell_word(file), 1),
              ::testing::IsSupersetOf({"'" + printable(file), of_job}));
  EXPECT_THAT(cells("topology odd.json"),
              ::testing::IsSupersetOf({"'" + printable(hub), "'" + printable(building)}));
  EXPECT_THAT(cells("sensitivity odd.json"), Contains(HasSubstr(printable(odd_job))));
  EXPECT_THAT(cells("compare odd.json " + shell_word(file)), Contains(of_job));
  for (const std::string command : {"sweep", "optimize --maximize goodput"}) {
    EXPECT_THAT(cells(command + " odd.json --vary name==1+1,@a --vary " +
                      shell_word(fmt::format("jobs.{}.gpus=128,1e6", odd_job))),
                ::testing::IsSupersetOf(std::vector<std::string>{
                    "'=1+1", "'@a", of_job, "jobs." + printable(odd_job) + ".gpus"}));
  }
  EXPECT_THAT(cells_of(output_of("racksim run odd.json -o result --outages -")),
              Contains("'" + printable(cause)));
}

TEST_F(OddNames, InDot) {
  const std::string dot = output_of("racksim topology odd.json --format dot");
  for (const std::string start : {"=s", "-b", "@h", "=p"}) {
    EXPECT_THAT(
        dot,
        HasSubstr(
            start +
            R"(<i>\"'&amp;lt;</script><!--<script>\\n#SBATCH,$(touch ran)`touch ran`;\\ {} é)"));
  }
}

TEST_F(OddNames, InJunit) {
  output_of("racksim check --junit j.xml " + shell_word(file), 1);
  EXPECT_THAT(
      scratch.read("j.xml"),
      HasSubstr(
          R"x(<testcase classname="=f&#60;i&#62;&#34;&#39;\n$(touch ran)\.json" )x"
          R"x(name="expect jobs.@j&#34;,&#39;&#38;amp;\n$(touch ran)`touch ran`;\.goodput" time="0">)x"));
}

// Stand-ins for Slurm's commands run the batch script in place. The store holds the points only if
// the script passed on each word as it was.
TEST_F(OddNames, InABatchScript) {
  scratch.write("bin/scontrol", "#!/bin/sh\necho 'MaxArraySize = 1'\n");
  scratch.write("bin/squeue", "#!/bin/sh\n");
  scratch.write("bin/sbatch",
                "#!/bin/sh\nfor script; do :; done\ncp \"$script\" submitted\n"
                "SLURM_ARRAY_TASK_ID=0 sh \"$script\" && echo 1\n");
  const std::string sweep = "racksim sweep " + shell_word(file) + vary_name() + " --format csv";
  EXPECT_EQ(output_of("chmod +x bin/*; PATH=$PWD/bin:$PATH " + sweep + " --slurm --store " +
                      shell_word("'\n#SBATCH --hold\n$(touch ran)")),
            output_of(sweep));
  // Slurm reads options up to the first command.
  EXPECT_THAT(scratch.read("submitted"),
              ::testing::StartsWith(
                  "#!/bin/sh\n#SBATCH --job-name=racksim\n#SBATCH --output=%A_%a.log\ncd "));
}

}  // namespace
}  // namespace racksim::testing
