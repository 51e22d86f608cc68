# Set EVERYFLAG_IMAGE to an image that has everyflag, your compilers and your SDKs.
default:
  image: $EVERYFLAG_IMAGE

check:
  stage: build
  variables:
    # With $CI_MERGE_REQUEST_DIFF_BASE_SHA here, only what a merge request causes is reported.
    EVERYFLAG_SINCE: ''
  script:
    - set -- ${EVERYFLAG_SINCE:+"--since=$EVERYFLAG_SINCE"}
    - everyflag check "$@" --format=gitlab > code-quality.json || everyflag check "$@"
  artifacts:
    when: always
    reports:
      codequality: code-quality.json

plan:
  stage: build
  script:
    - 'echo "default: {image: \"$EVERYFLAG_IMAGE\"}" > cells.yml'
    - everyflag matrix --format=gitlab >> cells.yml
  artifacts:
    paths: [cells.yml]

cells:
  stage: test
  trigger:
    include:
      - artifact: cells.yml
        job: plan
    strategy: depend
