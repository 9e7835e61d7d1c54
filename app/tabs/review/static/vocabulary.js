// The questions and their answers, as the server defines them.

export const VOCABULARY = JSON.parse(document.querySelector(".rv").dataset.vocabulary);
export const QUESTIONS = Object.fromEntries(VOCABULARY.questions.map((question) => [question.key, question]));
export const labelOf = (key, value) => QUESTIONS[key].options.find((option) => option.value === value)?.label ?? "not asked";
