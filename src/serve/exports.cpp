// What a design can be taken away as.
#include <nlohmann/json.hpp>

#include "report/html/reports.hpp"
#include "report/typed_command.hpp"
#include "report/xlsx/workbooks.hpp"
#include "scenario/yaml/yaml_writer.hpp"
#include "serve/replies.hpp"

namespace racksim {
namespace {

Node extension_of(const std::vector<std::string>& parents) {
  Node list = Node::of(Node::Kind::list);
  for (const std::string& parent : parents)
    list.children.push_back(Node::of(Node::Kind::text, parent));
  Node file = Node::of(Node::Kind::map);
  file.set("extends", parents.size() == 1 ? list.children.front() : list);
  return file;
}

std::string scenario_file(const WhatIf& what_if) {
  Node file = extension_of(what_if.parents());
  for (const Node& section : what_if.draft().layer_for({}).children)
    file.set(section.name, section);
  return to_yaml(file);
}

CommandWords command_for(const WhatIf& what_if) {
  const std::vector<std::string>& parents = what_if.parents();
  CommandWords words{"run",
                     parents.size() == 1 ? parents.front() : to_yaml_line(extension_of(parents))};
  const Draft draft = what_if.draft();
  for (const Setting& setting : draft.settings())
    words.insert(words.end(), {"--set", setting.assignment});
  return words;
}

}  // namespace

void reply_with_export(const Start& start, const Json& request, ReplyStream& reply) {
  const WhatIf what_if(start, request.at("design"));
  const std::shared_ptr<Plan> plan = what_if.plan();
  CommandWords command = command_for(what_if);
  const std::string kind = request.at("kind");
  if (kind == "text")
    return reply.send({{"scenario", scenario_file(what_if)}, {"command", typed_command(command)}});

  Result result = run_plan(plan, what_if.options());
  add_outlook(result, what_if.options());
  const std::string name = kind == "report" ? "what-if.html" : "what-if.xlsx";
  command.insert(command.end(), {"-o", name});
  reply.send_file(name, kind == "report" ? run_html(result, history_of(result, 0), command)
                                         : run_xlsx(result, command));
}

}  // namespace racksim
