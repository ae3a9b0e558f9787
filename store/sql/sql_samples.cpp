#include <set>

#include "store/records.hpp"
#include "store/sql/parts.hpp"

namespace unrest {
namespace {

void trim_samples(Tables& tables, const std::string& api, const std::set<std::string>& operations) {
  for (const std::string& operation : operations) {
    tables->run(R"(
        DELETE FROM samples
        WHERE api = ?1 AND operation = ?2
          AND number <= (SELECT number FROM samples WHERE api = ?1 AND operation = ?2
                         ORDER BY number DESC LIMIT 1 OFFSET ?3))",
                {api, operation, tables.bounds.samples});
  }
  // Every operation's latest sample comes before any operation's second latest, so none is crowded out.
  tables->run(R"(
      WITH aged AS (SELECT number, bytes, row_number() OVER (PARTITION BY operation ORDER BY number DESC) AS age
                    FROM samples WHERE api = ?1),
           summed AS (SELECT number, sum(bytes) OVER (ORDER BY age, number DESC) AS total FROM aged)
      DELETE FROM samples WHERE number IN (SELECT number FROM summed WHERE total > ?2))",
              {api, tables.bounds.traffic_bytes});
}

}  // namespace

void insert_samples(Tables& tables, const std::string& api, const std::vector<KeptExchange>& samples) {
  tables.touch(api);
  std::set<std::string> operations;
  for (const KeptExchange& sample : samples) {
    const std::string record = encode_sample(sample);
    if (record.size() > tables.bounds.sample_bytes) continue;
    operations.insert(sample.operation);
    tables->run("INSERT INTO samples (api, operation, bytes, sample) VALUES (?1, ?2, ?3, ?4)",
                {api, sample.operation, record.size(), record});
  }
  trim_samples(tables, api, operations);
}

std::vector<KeptExchange> select_samples(Tables& tables, const std::string& api,
                                         const std::string& operation) {
  Rows row =
      operation.empty()
          ? tables->query(R"(
      SELECT sample FROM samples WHERE number IN (SELECT number FROM samples WHERE api = ?1) ORDER BY number)",
                          {api})
          : tables->query("SELECT sample FROM samples WHERE api = ?1 AND operation = ?2 ORDER BY number",
                          {api, operation});
  std::vector<KeptExchange> samples;
  while (row.next()) samples.push_back(tables.intact(decode_sample(row.text(0))));
  return samples;
}

}  // namespace unrest
