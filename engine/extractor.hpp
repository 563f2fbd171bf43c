// The base of every adapter. An adapter walks the syntax tree and describes it in these terms; it resolves nothing.
#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "engine/extract/expr_builder.hpp"
#include "engine/extract/locals.hpp"

namespace pmm::inline engine {

/// For `Definition::flags` and `Definition::marks`.
constexpr unsigned flag_if(const auto& condition, unsigned flag) { return condition ? flag : 0; }

struct Definition {
  Kind kind = Kind::variable;
  /// All of it. Without this, it gets no symbol: edges cannot lead to it, and people do not see it.
  Node node;
  /// Without this and `text`, it is anonymous.
  Node name;
  Node body;               ///< Where its signature ends.
  Node lead;               ///< Where it starts, if decorators stand before `node`.
  std::string_view text;   ///< Its name, if that is not the text of `name`.
  std::string_view owner;  ///< Shown before its name, if it is written outside its type.
  unsigned flags = 0;      ///< Of Def.
  unsigned marks = 0;      ///< Of Symbol.
  unsigned doubt = 0;      ///< As in Def.
  /// What it is a member of, if not the current scope.
  std::optional<DefId> within;
  /// The key of what it is a member of, where that may be in another file.
  Key container = 0;
};

/// How to read one node of an argument list.
struct Argument {
  Node value;
  std::string_view label;
  /// Set for what needs the parameter's type to be understood. It is visited after the others, with `expected` set,
  /// and until then this stands for it: `lambda_shape(n)` for a function literal.
  std::optional<ExprId> stand_in;
};

/// A parameter of a function.
struct Formal {
  std::string_view name;
  ExprId type = ExprId::unknown;
  ExprId value = ExprId::unknown;  ///< What the name holds, if the type does not tell.
  std::string_view label;
  bool optional = false;
  bool variadic = false;  ///< `type` is then that of one argument, and `value` should be the collection.
};

class Extractor : protected ExprBuilder {
 public:
  Extractor(const Language& language, Source source);
  virtual ~Extractor() = default;

  /// The `Language::extract` of an adapter.
  template <class Adapter>
  static Extraction run(const Language& language, Source source, const Syntax* syntax) {
    Adapter adapter(language, source);
    return adapter.extract(syntax);
  }
  Extraction extract(const Syntax* syntax);

 protected:
  /// Ends a block, a function literal or a definition's scope when it is destroyed.
  class Scope {
   public:
    Scope(const Scope&) = delete;
    Scope& operator=(const Scope&) = delete;
    ~Scope();

   private:
    friend class Extractor;
    explicit Scope(Extractor& extractor) : extractor_(extractor) {}
    Extractor& extractor_;
  };

  // The walk.
  /// Called once. A manifest's root is none.
  virtual void visit_file(Node root) { visit_children(root); }
  /// Records what the node defines and uses, and returns its value. It must accept none.
  virtual ExprId visit(Node) { return ExprId::unknown; }
  /// The same for a node that names a type.
  virtual ExprId type(Node) { return ExprId::unknown; }
  virtual Argument argument(Node node) { return {node}; }
  /// The value of each child.
  Exprs visit_each(Node list);
  /// The type of each child.
  Exprs types(Node list);
  /// Returns the value of the last child.
  ExprId visit_children(Node node);
  /// The same in a block of its own.
  ExprId visit_block(Node node);
  /// Visits a node whose value should be like `wanted`, which it can ask for with `expected`.
  ExprId visit_expecting(Node node, ExprId wanted);
  ExprId expected(Node node) const { return node == expecting_ ? wanted_ : ExprId::unknown; }
  /// Visits a node for its value alone, and records none of its uses.
  ExprId visit_quietly(Node node);
  /// `a ? b : c`, with the fields `condition`, `consequence` and `alternative`.
  ExprId visit_ternary(Node node);
  /// `a = b`, with the fields `left` and `right`, where `a` keeps its declared type.
  ExprId visit_typed_assignment(Node node);

  std::string_view path() const { return source_.path; }
  std::string_view source() const { return source_.text; }

  // Expressions that depend on where they stand. ExprBuilder has the others.
  /// The local of that name if there is one.
  ExprId name(std::string_view text, Space space = Space::value);
  /// Never a local.
  ExprId nonlocal(std::string_view text, Space space = Space::value);
  /// A member, or else an extension that is in scope here.
  ExprId extended_member(ExprId object, std::string_view text, Space space = Space::value);
  /// `this`, of the enclosing type or extension; `type_of(self())` is `Self`.
  ExprId self() { return self(enclosing_type()); }
  ExprId self(DefId type) { return type == DefId::file ? ExprId::unknown : make(Op::self, type); }
  ExprId super() { return enclosing_type() == DefId::file ? ExprId::unknown : make(Op::super, enclosing_type()); }

  // Uses. Each returns the expression's value.
  /// Visits the children of `arguments`, and records a call on the line of `at`, the callee's name.
  ExprId call(ExprId callee, Node at, Node arguments, Op op = Op::call);
  /// The same, for arguments that are not the children of one node.
  ExprId call(ExprId callee, Node at, std::span<const Argument> arguments, Op op = Op::call);
  /// Records a call whose arguments are already visited, or do not matter.
  ExprId call_with(ExprId callee, Node at, const Exprs& arguments = {}, Op op = Op::call);
  /// Records a reference, if the expression is a name or a member.
  ExprId refer(ExprId expr, Node at);
  /// The value of an identifier: a local, or a recorded reference.
  ExprId read(Node identifier, Space space = Space::value);

  // Definitions: extract/definitions.cpp.
  /// `type` and `value` are as in Def.
  DefId define(const Definition& definition, ExprId type = {}, ExprId value = {});
  /// Defines a test that is named by a string, as in `it("adds", …)`. No code can call it.
  DefId define_titled_test(Node whole, Node title, Node body);
  /// Valid until the next definition.
  const Def& defined(DefId id) const { return facts_[id]; }
  Def& edit(DefId id) { return facts_.defs[std::to_underlying(id)]; }
  /// These return what they were given.
  ExprId set_type(DefId id, ExprId type) { return edit(id).type = type; }
  ExprId set_value(DefId id, ExprId value) { return edit(id).value = value; }
  /// Defines an extension of `type`, whose simple name is the definition's. See also `kEveryType`.
  DefId extend(Definition definition, ExprId type);
  /// Defines a type parameter of the current scope. Add its bounds with `add_base`, and its default as its `type`.
  DefId type_parameter(std::string_view text);
  /// Adds a parameter to the function or function literal being visited, and binds its name.
  void add_parameter(const Formal& formal);
  /// Adds a base or a bound, and records an edge if `at` is given.
  void add_base(DefId type, ExprId base, Node at = {});
  /// Defines a field of the enclosing type by assignment, as in `self.x = value`.
  void assign_field(Node statement, Node name, ExprId type, ExprId value) {
    assign_field(statement, name, type, value, name.text());
  }
  void assign_field(Node statement, Node at, ExprId type, ExprId value, std::string_view text);
  /// Whether this file has defined such a member so far.
  std::optional<DefId> find(DefId scope, std::string_view text);
  /// The key that the members of a scope are under.
  Key container_of(DefId scope) const { return facts_.container(facts_[scope]); }
  /// Sets Symbol flags.
  void mark(DefId id, unsigned marks);
  /// Lets any file find the definition under a further key.
  void alias(DefId id, Key key) { facts_.aliases.push_back({key, id}); }
  void alias(DefId id, Key container, std::string_view text) { alias(id, combine(container, hash_of(text))); }

  // Scopes.
  /// Until the result is destroyed, definitions are members of `id`, uses are from it, and `returns` go to it.
  [[nodiscard]] Scope enter(DefId id);
  /// For the type parameters and bases of a type, which cannot see its members.
  [[nodiscard]] Scope enter_header(DefId type);
  /// Until the result is destroyed, new locals hide older ones.
  [[nodiscard]] Scope block();
  /// A block that also collects parameters and `returns`; `lambda` then gives the literal's value.
  /// A parameter without a type takes that of `wanted`'s, which is normally `expected(node)`.
  [[nodiscard]] Scope enter_lambda(ExprId wanted);
  ExprId lambda();
  /// The same for a literal that does not list its parameters.
  ExprId open_lambda() { return make(Op::lambda, either(functions_.back().results), kAnyCount); }
  /// Of the function being visited, so far.
  Exprs parameter_types() const { return functions_.back().parameters; }
  void returns(ExprId value);
  DefId scope() const { return frames_.back().def; }
  Kind scope_kind() const { return facts_[scope()].kind; }
  /// The nearest type or extension, or the file.
  DefId enclosing_type() const { return frames_.back().type; }
  /// Whether this is inside a function or a function literal, and not directly in a type there.
  bool in_function() const { return frames_.back().in_function; }

  // Locals.
  /// Declares a local in the current block.
  void bind(std::string_view text, ExprId value) { locals_.declare(intern(text), value, Locals::Sort::in_block); }
  /// The same, for one that holds the declared type if there is one, or else its initial value.
  void bind(std::string_view text, ExprId type, ExprId value) {
    bind(text, type != ExprId::unknown ? instance(type) : value);
  }
  /// Declares a local that lasts to the end of the function, as in languages whose blocks are no scopes.
  void bind_in_function(std::string_view text, ExprId value) {
    locals_.declare(intern(text), value, Locals::Sort::in_function);
  }
  /// Says what a name is known to hold in the current block. An assignment there still reaches the local behind it.
  void assume(std::string_view text, ExprId value) { locals_.declare(intern(text), value, Locals::Sort::assumed); }
  /// Gives a local another value from here on.
  void rebind(std::string_view text, ExprId value);
  std::optional<ExprId> local(std::string_view text) const { return locals_.find(find_name(text)); }
  /// The same, without the locals of enclosing functions.
  std::optional<ExprId> own_local(std::string_view text) const {
    return locals_.find(find_name(text), functions_.empty() ? 0 : functions_.back().first_local);
  }

  // Modules.
  /// Puts the top-level definitions that follow into a package.
  void set_home(Key package);
  void set_exports(DefId id) { facts_.exports = id; }
  /// Records an import for edges and for the list of outside modules. It brings no name into scope.
  void depend(ExprId target, Node at, std::string_view specifier);
  /// Makes `target` known in the current scope under a name; only in this file, if it has a home.
  DefId import_as(std::string_view text, ExprId target);
  /// Makes all members of `target` known in the current scope.
  void import_all(ExprId target) { add_base(scope(), target); }
  /// Offers a text to the module rules: see `Surroundings::published`.
  void publish(Key key, std::string_view text);
  /// Tells other files what this one has given to `depend`, since they include that with it.
  void publish_includes();

  // The outline.
  /// The arguments are as in Route.
  void add_route(std::string_view method, std::string_view route, std::string_view handler, Node at);
  void add_docstring(Node node) { outline_.comments.push_back(node.span()); }

 private:
  struct Frame {
    DefId def = DefId::file;
    DefId type = DefId::file;
    std::uint32_t symbol = 0;
    Locals::Mark first_local = 0;
    std::size_t function = 0;  ///< The number of `functions_` that it sees.
    bool in_function = false;
    bool in_header = false;
    bool owns_function = false;
  };
  struct Function {
    std::optional<DefId> def;  ///< Unset for a literal.
    ExprId wanted = ExprId::unknown;
    Exprs parameters;
    Exprs results;
    Locals::Mark first_local = 0;
  };

  ExprId nonlocal(NameId id, Space space);
  /// `symbol` is the one that makes the use, as a place in the outline.
  void use(EdgeKind kind, ExprId expr, Node at, std::uint32_t symbol);
  std::uint32_t symbol_of(DefId id) const { return symbol_of_[std::to_underlying(id)]; }
  void register_member(DefId id);
  std::uint32_t unique_tag(Hash identity);
  Key place(const Definition& definition, Def& def);
  std::uint32_t parent_symbol(const Definition& definition) const;
  std::uint32_t add_symbol(const Definition& definition, std::string_view text, const Def& def);

  Scope push(Frame frame);
  void pop();

  Source source_;
  Outline outline_;

  std::vector<std::uint32_t> symbol_of_;  ///< By definition: its own symbol, or the nearest enclosing one.
  FlatMap<DefId> first_defs_;             ///< By key.
  FlatMap<std::uint32_t> tag_counts_;
  FlatMap<std::uint32_t> assignments_;  ///< By a field's key.

  std::vector<Frame> frames_;
  std::vector<Function> functions_;
  Locals locals_;
  Node expecting_;
  ExprId wanted_ = ExprId::unknown;
};

}  // namespace pmm::inline engine
