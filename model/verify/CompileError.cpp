#include "model/verify/CompileError.h"

#include "model/support/FilePaths.h"
#include "model/verify/ast/StandInTypes.h"
#include "clang/AST/DeclCXX.h"
#include "clang/Basic/DiagnosticParse.h"
#include "clang/Basic/DiagnosticSema.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Sema/Sema.h"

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
  case diag::err_ovl_no_viable_function_in_init:
    return ErrorKind::NoOverload;
  case diag::err_typecheck_call_too_few_args:
  case diag::err_typecheck_call_too_few_args_at_least:
  case diag::err_typecheck_call_too_few_args_at_least_one:
  case diag::err_typecheck_call_too_few_args_one:
  case diag::err_typecheck_call_too_many_args:
  case diag::err_typecheck_call_too_many_args_at_most:
  case diag::err_typecheck_call_too_many_args_at_most_one:
  case diag::err_typecheck_call_too_many_args_one:
  case diag::err_template_arg_list_different_arity:
    return ErrorKind::WrongArity;
  case diag::err_abstract_type_in_decl:
  case diag::err_access:
  case diag::err_access_ctor:
  case diag::err_allocation_of_abstract_type:
  case diag::err_conflicting_types:
  case diag::err_deleted_function_use:
  case diag::err_different_return_type_for_overriding_virtual_function:
  case diag::err_function_marked_override_not_overriding:
  case diag::err_init_conversion_failed:
  case diag::err_lvalue_reference_bind_to_temporary:
  case diag::err_lvalue_reference_bind_to_unrelated:
  case diag::err_member_call_without_object:
  case diag::err_member_decl_does_not_match:
  case diag::err_member_def_does_not_match_ret_type:
  case diag::err_member_function_call_bad_cvr:
  case diag::err_missing_default_ctor:
  case diag::err_ovl_deleted_call:
  case diag::err_ovl_deleted_init:
  case diag::err_ovl_deleted_special_init:
  case diag::err_ovl_diff_return_type:
  case diag::err_reference_bind_drops_quals:
  case diag::err_template_missing_args:
  case diag::err_typecheck_assign_const:
  case diag::err_typecheck_call_not_function:
  case diag::err_typecheck_convert_incompatible:
  case diag::err_typecheck_member_reference_struct_union:
  case diag::err_typecheck_member_reference_suggestion:
  case diag::err_typecheck_nonviable_condition:
  case diag::override_keyword_hides_virtual_member_function:
  case diag::override_keyword_only_allowed_on_virtual_member_functions:
    return ErrorKind::Mismatch;
  case diag::err_incomplete_member_access:
  case diag::err_incomplete_nested_name_spec:
  case diag::err_template_instantiate_undefined:
  case diag::err_typecheck_decl_incomplete_type:
  case diag::err_field_incomplete_or_sizeless:
  case diag::err_incomplete_base_class:
    return ErrorKind::Incomplete;
  case diag::err_capture_bad_target:
  case diag::err_global_call_not_config:
  case diag::err_kern_call_not_global_function:
  case diag::err_ref_bad_target:
  case diag::err_ref_bad_target_global_initializer:
    return ErrorKind::GpuTarget;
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
  // The parser says this, but only because a lookup has failed.
  case diag::err_explicit_spec_non_template:
    return ErrorKind::Other;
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

/// Clang leaves an invalid base out, and does so without a word.
static bool hasLostBase(const clang::CXXRecordDecl &Class) {
  const clang::CXXRecordDecl *Pattern = Class.getTemplateInstantiationPattern();
  if (Pattern && !Pattern->hasDefinition())
    return false;
  const clang::CXXRecordDecl &Written =
      *(Pattern ? Pattern : &Class)->getDefinition();
  const clang::SourceManager &Sources =
      Class.getASTContext().getSourceManager();
  if (Written.getLocation().isInvalid() || Written.isLambda() ||
      Sources.isInSystemHeader(Written.getLocation()))
    return false;
  llvm::StringRef Head(Sources.getCharacterData(Written.getLocation()));
  Head = Head.take_until([](char C) { return C == '{' || C == ';'; });
  unsigned Bases = 0;
  int Depth = 0;
  for (const llvm::StringRef Piece : llvm::split(Head, "::"))
    for (const char C : Piece) {
      Depth += (C == '<' || C == '(') - (C == '>' || C == ')');
      Bases += Depth == 0 && (C == ':' || C == ',');
    }
  return Class.getNumBases() < Bases;
}

/// Adds the class \p Scope, the classes around it and their bases.
static void addScopes(const clang::DeclContext *Scope, CompileError &E) {
  for (; Scope; Scope = Scope->getParent()) {
    const auto *Class = llvm::dyn_cast<clang::RecordDecl>(Scope);
    if (!Class || llvm::is_contained(E.Scopes, Class->getName()))
      continue;
    E.Scopes.push_back(Class->getName().str());
    E.HasBrokenClass |= Class->isInvalidDecl();
    const auto *Derived = llvm::dyn_cast<clang::CXXRecordDecl>(Class);
    if (!Derived || !Derived->hasDefinition())
      continue;
    E.HasBrokenClass |= hasLostBase(*Derived->getDefinition());
    for (const clang::CXXBaseSpecifier &Base : Derived->bases())
      addScopes(Base.getType()->getAsRecordDecl(), E);
  }
}

static void addType(clang::QualType Type, CompileError &E) {
  if (Type.isNull())
    return;
  E.IsTainted = E.IsTainted || hasStandIn(Type);
  const clang::RecordDecl *Class = Type.getNonReferenceType()
                                       ->getPointeeOrArrayElementType()
                                       ->getAsRecordDecl();
  addScopes(Class, E);
  if (Class && E.Kind == ErrorKind::Incomplete && Class->isInStdNamespace())
    E.Sought = CompileError::Lookup::InStd;
}

/// Notes in \p E the types and declarations among the arguments of \p Info.
static void addSubjects(const clang::Diagnostic &Info, CompileError &E) {
  using Engine = clang::DiagnosticsEngine;
  using Lookup = CompileError::Lookup;
  const auto TypeAt = [](uint64_t Raw) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): Clang stores it that way.
    return clang::QualType::getFromOpaquePtr(reinterpret_cast<void *>(Raw));
  };
  for (unsigned Index = 0; Index < Info.getNumArgs(); ++Index) {
    const auto Kind = Info.getArgKind(Index);
    if (Kind == Engine::ak_qualtype) {
      addType(TypeAt(Info.getRawArg(Index)), E);
    } else if (Kind == Engine::ak_qualtype_pair) {
      const auto *Pair = pointerArgument<clang::TemplateDiffTypes>(Info, Index);
      addType(TypeAt(Pair->FromType), E);
      addType(TypeAt(Pair->ToType), E);
    } else if (Kind == Engine::ak_declcontext) {
      const auto *Scope = pointerArgument<clang::DeclContext>(Info, Index);
      E.IsTainted =
          E.IsTainted || hasStandIn(*clang::Decl::castFromDeclContext(Scope));
      addScopes(Scope, E);
      E.Sought = Scope->isRecord() || llvm::isa<clang::EnumDecl>(Scope)
                     ? Lookup::InClass
                 : Scope->isStdNamespace()    ? Lookup::InStd
                 : Scope->isTranslationUnit() ? Lookup::Unqualified
                                              : Lookup::InNamespace;
    } else if (Kind == Engine::ak_nameddecl) {
      const auto *D = pointerArgument<clang::NamedDecl>(Info, Index);
      E.IsTainted = E.IsTainted || hasStandIn(*D);
      E.Names.push_back(D->getNameAsString());
    }
  }
}

void ErrorCollector::addNote(const clang::Diagnostic &Info) {
  CompileError &E = Out.back();
  const auto Sought = E.Sought;
  // The count of arguments is wrong whatever their types are.
  if (Info.getID() != diag::note_ovl_candidate_arity_one)
    addSubjects(Info, E);
  E.Sought = Sought;
  switch (Info.getID()) {
  case diag::note_ovl_candidate_bad_target:
    E.Kind = ErrorKind::GpuTarget;
    break;
  case diag::note_ovl_candidate_arity:
  case diag::note_ovl_candidate_arity_one:
    if (E.Kind == ErrorKind::NoOverload && !HasOtherCandidate)
      E.Kind = ErrorKind::WrongArity;
    break;
  case diag::note_template_class_instantiation_here:
  case diag::note_template_member_class_here:
  case diag::note_template_member_function_here:
  case diag::note_function_template_spec_here:
  case diag::note_callee_decl:
  case diag::note_template_decl_here:
    break;
  default:
    if (E.Kind == ErrorKind::WrongArity)
      E.Kind = ErrorKind::NoOverload;
    HasOtherCandidate = true;
  }
}

void ErrorCollector::HandleDiagnostic(clang::DiagnosticsEngine::Level Level,
                                      const clang::Diagnostic &Info) {
  if (Level == clang::DiagnosticsEngine::Note) {
    if (InError)
      addNote(Info);
    return;
  }
  const llvm::StringRef Option =
      Info.getDiags()->getDiagnosticIDs()->getWarningOptionForDiag(
          Info.getID());
  const bool IsWarning = Level < clang::DiagnosticsEngine::Error;
  InError = (!IsWarning || llvm::is_contained(FatalWarnings, Option)) &&
            Info.getLocation().isValid();
  HasOtherCandidate = false;
  if (!InError)
    return;
  const clang::SourceManager &Sources = Info.getSourceManager();
  const clang::SourceLocation At = Sources.getFileLoc(Info.getLocation());
  llvm::SmallString<128> Message;
  Info.FormatDiagnostic(Message);
  Out.push_back({pathOf(Sources, At), Sources.getFileOffset(At), kindOf(Info),
                 namesIn(Info), Message.str().str(),
                 Info.getDiags()->getDiagnosticIDs()->isWarningOrExtension(
                     Info.getID())});
  if (IsWarning) {
    Out.back().Kind = ErrorKind::Warning;
    Out.back().IsStrictness = false;
    Out.back().Message += (" (an error by -Werror, -W" + Option + ")").str();
  }
  addSubjects(Info, Out.back());
  if (Semantics && Out.back().Sought == CompileError::Lookup::Unqualified)
    addScopes(Semantics->CurContext, Out.back());
}

std::string pathOf(const clang::SourceManager &Sources,
                   clang::SourceLocation At) {
  return joinPath("/", Sources.getFilename(At));
}

} // namespace everyflag
