// The little of libxml2 that manifests need.
#pragma once

#include <libxml/tree.h>

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace tandem::xillybus {

class Element {
 public:
  Element(const xmlNode* node, const std::string& document) : node_(node), document_(&document) {}

  std::string_view name() const;
  std::vector<Element> children() const;
  std::string text(const char* attribute, const char* otherwise = "") const;
  // For an attribute that the schema makes a number.
  int64_t number(const char* attribute, int64_t otherwise = 0) const;

  // Fails with this element's line.
  void require(bool condition, const std::string& reason) const;

 private:
  const xmlNode* node_;
  const std::string* document_;
};

// Nothing outside the text is ever loaded. Faults are reported as "name:line: reason".
class Document {
 public:
  Document(std::string_view text, std::string name);

  Element root() const { return {xmlDocGetRootElement(tree_.get()), name_}; }
  void validate(std::string_view schema) const;

 private:
  std::string name_;
  std::unique_ptr<xmlDoc, void (*)(xmlDoc*)> tree_{nullptr, xmlFreeDoc};
};

}  // namespace tandem::xillybus
