#include "model/verify/CompileError.h"

#include "model/support/FilePaths.h"
#include "model/verify/ast/StandInTypes.h"
#include "clang/AST/Decl.h"
#include "clang/Basic/DiagnosticParse.h"
#include "clang/Basic/DiagnosticSema.h"
#include "clang/Basic/SourceManager.h"

namespace everyflag {

namespace diag = clang::diag;

static ErrorKind kindOf(const clang::Diagnostic &Info) {
  switch (Info.getID()) {
  case diag::err_expected_class_name:
  case diag::err_expected_namespace_name:
  case diag::err_field_designator_unknown:
  case diag::err_found_in_dependent_base:
  case diag::err_mem_init_not_member_or_class:
  case diag::err_no_member:
  case diag::err_no_member_overloaded_arrow:
  case diag::err_no_member_template:
  case diag::err_no_template:
  case diag::err_not_found_by_two_phase_lookup:
  case diag::err_typename_nested_not_found:
  case diag::err_undeclared_label_use:
  case diag::err_undeclared_use:
  case diag::err_undeclared_var_use:
  case diag::err_unknown_typename:
  case diag::ext_implicit_function_decl_c99:
    return ErrorKind::Undeclared;
  case diag::err_ovl_no_viable_function_in_call:
  case diag::err_ovl_no_viable_member_function_in_call:
    return ErrorKind::NoOverload;
  case diag::err_anonymous_record_member_redecl:
  case diag::err_constructor_redeclared:
  case diag::err_conv_function_redeclared:
  case diag::err_destructor_redeclared:
  case diag::err_duplicate_member:
  case diag::err_member_redeclared:
  case diag::err_nested_redefinition:
  case diag::err_param_redefinition:
  case diag::err_redeclaration_different_type:
  case diag::err_redefinition:
  case diag::err_redefinition_different_kind:
  case diag::err_redefinition_different_namespace_alias:
  case diag::err_redefinition_different_type:
  case diag::err_redefinition_different_typedef:
  case diag::err_redefinition_of_enumerator:
  case diag::err_redefinition_of_label:
    return ErrorKind::Redeclared;
  case diag::err_extraneous_closing_brace:
    return ErrorKind::UnbalancedBrace;
  case diag::err_expected:
    return Info.getArgKind(0) == clang::DiagnosticsEngine::ak_tokenkind &&
                   Info.getRawArg(0) == clang::tok::r_brace
               ? ErrorKind::UnbalancedBrace
               : ErrorKind::Syntax;
  default:
    return Info.getID() < diag::DIAG_START_AST ? ErrorKind::Syntax
                                               : ErrorKind::Other;
  }
}

template <typename T>
static T *pointerArgument(const clang::Diagnostic &Info, unsigned Index) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr): Clang stores it that way.
  return reinterpret_cast<T *>(Info.getRawArg(Index));
}

static std::vector<std::string> namesIn(const clang::Diagnostic &Info) {
  std::vector<std::string> Names;
  for (unsigned Index = 0; Index < Info.getNumArgs(); ++Index)
    if (Info.getArgKind(Index) == clang::DiagnosticsEngine::ak_identifierinfo &&
        Info.getArgIdentifier(Index))
      Names.push_back(Info.getArgIdentifier(Index)->getName().str());
    else if (Info.getArgKind(Index) ==
             clang::DiagnosticsEngine::ak_declarationname)
      Names.push_back(
          clang::DeclarationName::getFromOpaqueInteger(Info.getRawArg(Index))
              .getAsString());
  return Names;
}

static bool involvesStandIn(const clang::Diagnostic &Info) {
  for (unsigned Index = 0; Index < Info.getNumArgs(); ++Index) {
    const auto Kind = Info.getArgKind(Index);
    if (Kind == clang::DiagnosticsEngine::ak_qualtype &&
        hasStandIn(clang::QualType::getFromOpaquePtr(
            pointerArgument<void>(Info, Index))))
      return true;
    if (Kind == clang::DiagnosticsEngine::ak_qualtype_pair) {
      const auto *Pair = pointerArgument<clang::TemplateDiffTypes>(Info, Index);
      for (const intptr_t Type : {Pair->FromType, Pair->ToType})
        // NOLINTNEXTLINE(performance-no-int-to-ptr)
        if (hasStandIn(clang::QualType::getFromOpaquePtr(
                reinterpret_cast<void *>(Type))))
          return true;
    }
    if (Kind == clang::DiagnosticsEngine::ak_declcontext &&
        hasStandIn(*clang::Decl::castFromDeclContext(
            pointerArgument<clang::DeclContext>(Info, Index))))
      return true;
    if (Kind == clang::DiagnosticsEngine::ak_nameddecl &&
        hasStandIn(*pointerArgument<clang::NamedDecl>(Info, Index)))
      return true;
  }
  return false;
}

void ErrorCollector::HandleDiagnostic(clang::DiagnosticsEngine::Level Level,
                                      const clang::Diagnostic &Info) {
  if (Level == clang::DiagnosticsEngine::Note) {
    // The count of arguments is wrong whatever their types are.
    if (InError && Info.getID() != diag::note_ovl_candidate_arity_one)
      Out.back().IsTainted = Out.back().IsTainted || involvesStandIn(Info);
    return;
  }
  InError =
      Level >= clang::DiagnosticsEngine::Error && Info.getLocation().isValid();
  if (!InError)
    return;
  const clang::SourceManager &Sources = Info.getSourceManager();
  const clang::SourceLocation At = Sources.getFileLoc(Info.getLocation());
  llvm::SmallString<128> Message;
  Info.FormatDiagnostic(Message);
  Out.push_back(
      {pathOf(Sources, At), Sources.getFileOffset(At), kindOf(Info),
       namesIn(Info), Message.str().str(),
       Info.getDiags()->getDiagnosticIDs()->isWarningOrExtension(Info.getID()),
       involvesStandIn(Info)});
}

std::string pathOf(const clang::SourceManager &Sources,
                   clang::SourceLocation At) {
  return joinPath("/", Sources.getFilename(At));
}

} // namespace everyflag
