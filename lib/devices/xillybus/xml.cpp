#include "devices/xillybus/xml.hpp"

#include <libxml/SAX2.h>
#include <libxml/parser.h>
#include <libxml/xmlschemas.h>

#include <algorithm>
#include <cstdlib>

#include "core/error.hpp"

namespace tandem::xillybus {
namespace {

[[noreturn]] void refuse(const std::string& document, long line, std::string reason) {
  std::ranges::replace(reason, '\n', ' ');
  reason.erase(reason.find_last_not_of(' ') + 1);
  fail(CL_DEVICE_NOT_FOUND, document + ":" + std::to_string(line) + ": " + reason);
}

template <class T>
auto own(T* pointer, void (*release)(T*)) {
  if (!pointer) throw std::bad_alloc();
  return std::unique_ptr<T, void (*)(T*)>(pointer, release);
}

// Keeps the first error that libxml2 meets on this thread, which it would otherwise print.
class FirstError {
 public:
  FirstError() {
    xmlSetStructuredErrorFunc(this, [](void* self, auto* error) {
      if (error->level >= XML_ERR_ERROR && error->message) {
        static_cast<FirstError*>(self)->note(error->line, error->message);
      }
    });
  }
  FirstError(const FirstError&) = delete;
  FirstError& operator=(const FirstError&) = delete;
  ~FirstError() { xmlSetStructuredErrorFunc(nullptr, nullptr); }

  void note(int line, const char* message) {
    if (!message_.empty()) return;
    line_ = std::max(line, 1);
    message_ = message;
  }

  void require(bool success, const std::string& document) const {
    if (!success || !message_.empty())
      refuse(document, line_, message_.empty() ? "this is not XML" : message_);
  }

 private:
  int line_ = 1;
  std::string message_;
};

}  // namespace

std::string_view Element::name() const { return reinterpret_cast<const char*>(node_->name); }

std::vector<Element> Element::children() const {
  std::vector<Element> elements;
  for (const xmlNode* child = node_->children; child; child = child->next) {
    if (child->type == XML_ELEMENT_NODE) elements.emplace_back(child, *document_);
  }
  return elements;
}

std::string Element::text(const char* attribute, const char* otherwise) const {
  const std::unique_ptr<xmlChar, xmlFreeFunc> value(
      xmlGetNoNsProp(node_, reinterpret_cast<const xmlChar*>(attribute)), xmlFree);
  return value ? reinterpret_cast<const char*>(value.get()) : otherwise;
}

int64_t Element::number(const char* attribute, int64_t otherwise) const {
  const std::string digits = text(attribute);
  return digits.empty() ? otherwise : std::strtoll(digits.c_str(), nullptr, 10);
}

void Element::require(bool condition, const std::string& reason) const {
  if (!condition) refuse(*document_, xmlGetLineNo(node_), reason);
}

Document::Document(std::string_view text, std::string name) : name_(std::move(name)) {
  xmlInitParser();
  FirstError error;
  const auto parser = own(xmlNewParserCtxt(), xmlFreeParserCtxt);
  parser->_private = &error;
  // Entities can only be declared in a document type.
  parser->sax->internalSubset = [](void* context, const xmlChar*, const xmlChar*, const xmlChar*) {
    auto* stopped = static_cast<xmlParserCtxt*>(context);
    static_cast<FirstError*>(stopped->_private)
        ->note(xmlSAX2GetLineNumber(context), "a manifest may have no DOCTYPE and no entities");
    xmlStopParser(stopped);
  };
  tree_.reset(xmlCtxtReadMemory(parser.get(), text.data(), text.size(), nullptr, nullptr,
                                XML_PARSE_NONET | XML_PARSE_BIG_LINES));
  error.require(tree_ && xmlDocGetRootElement(tree_.get()), name_);
}

void Document::validate(std::string_view schema) const {
  FirstError error;
  const auto parser = own(xmlSchemaNewMemParserCtxt(schema.data(), schema.size()), xmlSchemaFreeParserCtxt);
  const auto parsed = own(xmlSchemaParse(parser.get()), xmlSchemaFree);
  const auto validator = own(xmlSchemaNewValidCtxt(parsed.get()), xmlSchemaFreeValidCtxt);
  error.require(xmlSchemaValidateDoc(validator.get(), tree_.get()) == 0, name_);
}

}  // namespace tandem::xillybus
