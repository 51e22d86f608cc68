#include <Python.h>

#include "model/build/python/Syntax.h"
#include "model/support/Limits.h"

using llvm::StringRef;

namespace everyflag::python {
namespace {

struct Release {
  void operator()(PyObject *Object) const { Py_DecRef(Object); }
};
using Owned = std::unique_ptr<PyObject, Release>;

/// Starts only the core of CPython. That has the parser, but cannot import, so
/// it opens no file and needs no Python on the machine.
bool start() {
  PyPreConfig Early;
  PyPreConfig_InitIsolatedConfig(&Early);
  Early.utf8_mode = 1;
  // A leak checker cannot look into the pools of its own allocator.
  Early.allocator = PYMEM_ALLOCATOR_MALLOC;
  if (PyStatus_Exception(Py_PreInitialize(&Early)))
    return false;
  PyConfig Config;
  PyConfig_InitIsolatedConfig(&Config);
  Config._init_main = Config._install_importlib = Config.site_import = 0;
  const bool Started = !PyStatus_Exception(Py_InitializeFromConfig(&Config));
  PyConfig_Clear(&Config);
  if (!Started)
    return false;
  // To show a warning, as for "\d", the parser would import this module.
  const Owned IgnoreAll(
      Py_BuildValue("[(sOOOi)]", "ignore", Py_None, PyExc_Warning, Py_None, 0));
  PyObject *Warnings = PyImport_AddModule("warnings");
  return IgnoreAll && Warnings &&
         PyObject_SetAttrString(Warnings, "filters", IgnoreAll.get()) == 0;
}

Owned fieldOf(PyObject *Object, const char *Name) {
  Owned Result(Object ? PyObject_GetAttrString(Object, Name) : nullptr);
  PyErr_Clear();
  return Result;
}

std::optional<std::string> textOf(PyObject *Object) {
  Py_ssize_t Size = 0;
  const char *Text = Object ? PyUnicode_AsUTF8AndSize(Object, &Size) : nullptr;
  PyErr_Clear();
  return Text ? std::optional(std::string(Text, Size)) : std::nullopt;
}

unsigned lineOf(PyObject *Object) {
  const Owned Line = fieldOf(Object, "lineno");
  return Line && PyLong_Check(Line.get()) ? PyLong_AsLong(Line.get()) : 0;
}

/// False if it nests too deeply.
bool convert(PyObject *From, Node &To, unsigned Depth) {
  To.Kind = StringRef(Py_TYPE(From)->tp_name);
  if (PyLong_Check(From)) {
    int Overflow = 0;
    To.Number = PyLong_AsLongLongAndOverflow(From, &Overflow);
    if (Overflow)
      To.Kind = "other";
  } else if (PyUnicode_Check(From)) {
    if (auto Text = textOf(From))
      To.Text = std::move(*Text);
    else
      To.Kind = "other";
  } else if (PyList_Check(From)) {
    for (Py_ssize_t I = 0; I < PyList_Size(From); ++I)
      if (!convert(PyList_GetItem(From, I), To.Children.emplace_back(), Depth))
        return false;
  } else if (const Owned Names = fieldOf(From, "_fields")) {
    if (Depth > limit(Limit::Nesting))
      return false;
    To.Line = lineOf(From);
    for (Py_ssize_t I = 0; I < PyTuple_Size(Names.get()); ++I) {
      Node &Child = To.Children.emplace_back();
      Child.Field = textOf(PyTuple_GetItem(Names.get(), I)).value_or("");
      if (const Owned Inner = fieldOf(From, Child.Field.c_str());
          Inner && !convert(Inner.get(), Child, Depth + 1))
        return false;
    }
  }
  return true;
}

llvm::Error syntaxError() {
  PyObject *Type = nullptr, *Problem = nullptr, *Trace = nullptr;
  PyErr_Fetch(&Type, &Problem, &Trace);
  PyErr_NormalizeException(&Type, &Problem, &Trace);
  const std::array Held{Owned(Type), Owned(Problem), Owned(Trace)};
  const unsigned Line = lineOf(Problem);
  const auto Message = textOf(fieldOf(Problem, "msg").get());
  return llvm::createStringError(
      "the parser of Python " + llvm::Twine(PY_MAJOR_VERSION) + "." +
      llvm::Twine(PY_MINOR_VERSION) + " rejects " +
      (Line ? "line " + std::to_string(Line) : "it") +
      (Message ? ": " + *Message : ""));
}

} // namespace

const Node &Node::operator[](StringRef Name) const {
  static const Node None;
  for (const Node &Child : Children)
    if (Child.Field == Name)
      return Child;
  return None;
}

llvm::Expected<Node> parse(StringRef Text) {
  static const bool Started = start();
  if (!Started)
    return llvm::createStringError("the parser of Python does not start");
  if (Text.contains('\0'))
    return llvm::createStringError("it has a null byte");
  PyCompilerFlags Flags{PyCF_ONLY_AST | PyCF_IGNORE_COOKIE, PY_MINOR_VERSION};
  const Owned Module(
      Py_CompileStringFlags(Text.str().c_str(), "", Py_file_input, &Flags));
  if (!Module)
    return syntaxError();
  Node Result;
  if (!convert(fieldOf(Module.get(), "body").get(), Result, 0))
    return llvm::createStringError("it nests too deeply" +
                                   howToLift(Limit::Nesting));
  return Result;
}

} // namespace everyflag::python
