#include "store/sql/parts.hpp"

namespace unrest {

void save_oracles(Tables& tables, const std::string& api, const std::vector<Oracle>& oracles,
                  bool by_person) {
  const std::int64_t touched = tables.touch(api);
  for (const Oracle& oracle : oracles) {
    // Not an upsert, which would have to name a key that the engines index differently.
    Database::Values values = {api,
                               oracle.operation,
                               oracle.status,
                               oracle.expression,
                               name_of(oracle.state),
                               oracle.kind,
                               oracle.support,
                               oracle.challenges,
                               touched};
    tables->run(R"(
        INSERT INTO oracles (api, operation, status, expression, state, kind, support, challenges, touched)
        VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9) ON CONFLICT DO NOTHING)",
                values);
    values.emplace_back(by_person);
    tables->run(R"(
        UPDATE oracles SET state = CASE WHEN ?10 = 1 OR state IN ('candidate', 'trusted') THEN ?5 ELSE state END,
                           kind = ?6, support = ?7, challenges = ?8, touched = ?9
        WHERE api = ?1 AND operation = ?2 AND status = ?3 AND expression = ?4)",
                values);
  }
}

void replace_mined(Tables& tables, const std::string& api, const std::vector<Oracle>& mined,
                   const std::vector<Oracle>& dropped) {
  for (const Oracle& oracle : dropped) {
    tables->run(R"(
        DELETE FROM oracles
        WHERE api = ?1 AND operation = ?2 AND status = ?3 AND expression = ?4
          AND state IN ('candidate', 'trusted'))",
                {api, oracle.operation, oracle.status, oracle.expression});
  }
  save_oracles(tables, api, mined, false);
  tables.trim({"oracles", "operation, status, expression", "state = 'candidate', touched DESC",
               "state IN ('candidate', 'trusted')"},
              api, tables.bounds.oracles);
}

std::vector<Oracle> select_oracles(Tables& tables, const std::string& api) {
  std::vector<Oracle> oracles;
  Rows row = tables->query(R"(
      SELECT operation, status, expression, state, kind, support, challenges
      FROM oracles WHERE api = ?1 ORDER BY operation, status, expression)",
                           {api});
  while (row.next()) {
    oracles.push_back({.operation = row.text(0),
                       .status = row.small(1),
                       .expression = row.text(2),
                       .state = tables.intact(parse_oracle_state(row.text(3))),
                       .kind = row.text(4),
                       .support = row.count(5),
                       .challenges = row.count(6)});
  }
  return oracles;
}

}  // namespace unrest
