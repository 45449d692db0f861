package answer

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

const fact = "The kettle has a warranty of 24 months."

func TestCitationsAreNoClaims(t *testing.T) {
	for _, citation := range []string{
		" [1]", "[1]", "[1][2]", " [1], [2]", " [1, 3]", " [1-3]", " [1–3]", "[^1]", "[^note]", " [doc2]", " [doc1][doc2]", " [citation:2]", " [Source 2]",
		"【4:0†source】", "【1】", "²", "¹²", "<sup>2</sup>", "<sup>[2]</sup>", `<sup><a href="#n">2</a></sup>`, " [[1]](https://example.com/m/77)",
		" [1](https://example.com)", " (Source: kettle-manual.pdf, p. 12)", " [Source: Kettle Manual]", " [manual.md]", " (manual.pdf)", " [docs/kettle_v2.md]",
		" (Okafor, 2021)", " (Okafor et al., 2021, p. 3)", " (Okafor & Lee, 2021; Brandt, 2019)", " ([Okafor, 2021](https://example.com/kettle))",
		" (passage 1)", " (Passages 1, 2, and 3)", " (based on passages 1 and 3)", " (Ref: Passage 1)", " (see page 12)", " (p. 12)", " (Kettle manual, p. 12)",
		" [source](https://example.com)", " ([example.com](https://example.com/a))", " (Quelle: Handbuch, S. 12)", " \ue200cite\ue202turn0search1\ue201",
		", according to the provided context", " according to passage 2", " as stated in the documentation", ", as described in [2]", " [chunk_12]", " <cite>1</cite>",
	} {
		assert.Equal(t, []string{fact}, Read(strings.TrimSuffix(fact, ".")+citation+".").Claims, citation)
	}
}

func TestWhatSurroundsAClaimIsDropped(t *testing.T) {
	lower := "t" + fact[1:]
	for _, text := range []string{
		"According to passage 2, " + lower, "Based on the provided context, " + lower, "According to [1], " + lower, "According to kettle-manual.pdf, " + lower,
		"Passage 1 states that " + lower, "The manual says that " + lower, "Based on the information provided, " + lower, "According to the manual, " + lower,
		"As per section 4.2 of the handbook, " + lower, "From what I found, " + lower, "According to the context " + lower, "Please note that " + lower,
		"Hi there! " + fact, "Great question! " + fact, "That's a great question. " + fact, "Sorry to hear that. " + fact, "Sure, " + lower, "Of course! " + fact,
		"Thanks for reaching out! 😊 " + fact, "I'd be happy to help with that. " + fact, "Hello,\n\n" + fact + "\n\nBest regards", "Good news: " + lower,
		"I'm sorry to hear about your kettle. " + fact, "I understand your concern. " + fact, "Let me check that for you. " + fact, "Thanks for asking 😊 " + fact,
		"Here's what I found:\n\n" + fact, "Here's what I found: " + lower, "Answer: " + fact, "**Answer:** " + fact, "## Summary\n" + fact, "In short, " + lower, "TL;DR: " + fact,
		fact + " Hope that helps!", fact + " I hope this answers your question.", fact + " Is there anything else I can help you with today?",
		fact + " Let me know if you have any other questions!", fact + " If you need anything else, just let me know.", fact + " Have a great day!",
		fact + " Feel free to ask if you have more questions or need further assistance.", fact + " Please don't hesitate to reach out.",
		fact + " Let me know if you'd like more details about the warranty.", fact + " For more information, please contact our support team.",
		fact + " Would you like me to explain further?", fact + " Which model do you have?", fact + " [1]", fact + "[1][2]", fact + " Source: manual.pdf", fact + " (Passage 2)",
		fact + "\n\nSources:\n[1] Kettle manual, page 12\n[2] https://example.com/faq", fact + "\n\n**References**\n- Warranty terms\n- [What is covered?](https://example.com)",
		fact + "\n\n---\nSources: [1], [2]", fact + "\n\n[^1]: Kettle manual, p. 3", fact + "\n\n### Sources\n1. Okafor, N. (2021). Kettle Care. Loam Press.", fact + "\n*Source: Kettle FAQ*",
		fact + "\n\nKind regards,\nThe Support Team", fact + " For more details, see https://example.com/faq.", fact + " Don't hesitate to contact support if you need help.",
		"After reviewing the provided documents, here is what I found:\n" + fact, "As an AI language model, " + lower, "Passage 2: " + fact,
		"<think>Maybe 12? No.</think>\n" + fact, "Maybe 12? No.\n</think>\n" + fact, "<THINKING>a</THINKING><think>b</think>" + fact, fact + "\n<think>Or 12.</think>",
		"<think>" + fact, "<answer>" + fact + "</answer>", "> " + fact, "- " + fact, "1. " + fact, "Step 1: " + fact, "✅ " + fact,
		"The **kettle** has a _warranty_ of `24 months`.", "The <b>kettle</b> has a [warranty](https://example.com/w) of 24&nbsp;months.", "The kettle has a warranty of\n24 months.",
		"Hallo! " + fact + " Ich hoffe, das hilft Ihnen weiter.", "¡Hola! " + fact + " Espero que te sirva.", "Bonjour ! " + fact + " N'hésitez pas si vous avez d'autres questions.",
		"您好！" + fact + " 如果您还有其他问题，请随时告诉我。",
	} {
		assert.Equal(t, Answer{Text: fact, Claims: []string{fact}}, Read(text), text)
	}
}

func TestStatementsStayAsTheyAre(t *testing.T) {
	for _, text := range []string{
		"Yes.", "No", "24 months", "42.", "Hello", "No, the Solo plan has no phone support.", "Yes. Dogs are allowed.", "3. Oktober 1990", "-5 degrees", "> 5 kg", "3,4",
		"Let me know if you want the 20% discount.", "Feel free to return it after a year.", "Let me know if you need details about our free shipping.",
		"Read a[1] first.", "Use argv[1].", "The range is [1, 3].", "Values lie in [0, 1].", "The room has 20 m².", "It holds 10³ items.", "E = mc²", "It came out (2021).", "It opened (March 2021).",
		"It opened (May, 2021).", "The gearbox (manual) is cheaper.", "It is cheap (Source: the manual says it is free).", "It takes one (1) day or two (2) nights.", "Compute 2 * 3 * 4 or 2**3.",
		"Set max_retry_count to ~5.", "Use the <br> element.", "The <think> tag ends with </think> in the reply.", "Go to https://example.com/a_b_c.",
		"We can't refund sale items.", "We do not provide refunds.", "We don't answer calls on Sundays.", "We do not have access to your password.", "I can't give you a refund.",
		"No data is stored.", "No information is shared with third parties.", "We do not provide information to third parties.", "There is no data limit.", "No details are needed.",
		"Documents are not required.", "The document does not have to be signed.", "Text messages are not included.", "The policy does not cover floods.", "It is not available.",
		"It is not covered.", "It does not help.", "Do not tell anyone your PIN.", "The cause is unknown.", "Water damage is outside the scope of the warranty.", "You cannot see it.",
		"It does not include data.", "That is not possible.", "There is no problem.", "Please contact support.", "You can ask for help at any time.", "Support is available.",
		"If it arrives broken, let us know.", "Her hits are Skyfall, Hello and Sorry.", `The song is "Thank You".`, "Did you know that shipping is free?", "Why is shipping free?",
		"According to Dr. Lee, it is safe.", "Based on your order, it is free.", "The answer is no.", "See page 12.", "It is described in section 4.", "The fee is based on the document.",
		"Unfortunately there is a delay.", "I'm afraid it is.", "There are 3 steps.", "Insufficient funds cause a fee.", "The source is Lake Itasca.", "It is in manual.pdf.",
		"Feel free to ask for a refund.", "I can't tell you the price is $5.", "We do not provide details of other customers.", "Materials do not contain latex.",
		"You do not need to provide documents.", "The timeout is 30 if not specified.", "How about free shipping?", "Press [1] for sales.", "Pick size [10] or [12].", "[1, 3]",
		"matrix[1][2] is zero.", "Use __init__ with *args and **kwargs.", "More information is available.", "Take care when lifting.", "Not included.", "Das ist nicht sicher.", "根据资料不提供退款。",
		"Wir erstatten keine Sonderangebote.", "Der Laden ist nicht geöffnet.", "Das ist nicht sicher für Kinder.", "No aceptamos devoluciones.", "Nous ne remboursons pas les soldes.", "我们不提供退款。", "商品不支持退货。",
	} {
		got := Read(text)
		assert.Equal(t, []string{text}, got.Claims)
		assert.False(t, got.Refuses, text)
	}
}

func TestAFactSurvivesItsWrapping(t *testing.T) {
	for text, want := range map[string][]string{
		"Happy to help, and shipping is free!":                                    {"Shipping is free!"},
		"Sources say it is free.":                                                 {"It is free."},
		"The document says it is not covered.":                                    {"It is not covered."},
		"It takes a week (not [3] days).":                                         {"It takes a week (not 3 days)."},
		"According to passage 2, 30 days.":                                        {"30 days."},
		"Sorry, we can't refund sale items.":                                      {"We can't refund sale items."},
		"No, sorry.":                                                              {"No."},
		"Absolutely! Let me know if you need anything else.":                      {"Yes."},
		"Sure, iPhones are covered.":                                              {"iPhones are covered."},
		"If you have any questions, call 555-0100.":                               {"Call 555-0100."},
		"The kettle, according to the manual, is red.":                            {"The kettle is red."},
		"It holds 10<sup>3</sup> items.":                                          {"It holds 10^3 items."},
		"It is red [1].\n\nSources:\n[1] Manual\n\nShipping costs $9.":            {"It is red.", "Shipping costs $9."},
		"It is red.\nSources:\n- manual.pdf\n- Shipping is free":                  {"It is red.", "Shipping is free"},
		"It is red.\n[1] Dogs travel free.":                                       {"It is red.", "Dogs travel free."},
		"Sources:\n- Solar\n- Wind":                                               {"Sources: Solar", "Sources: Wind"},
		"## Free shipping on everything\nIt is red.":                              {"Free shipping on everything: It is red."},
		"It is red.\n## Free shipping":                                            {"It is red.", "Free shipping"},
		"Here is how to get your 20% discount:\n1. Log in.":                       {"To get your 20% discount: Log in."},
		"<think>It is 12 months.":                                                 {"It is 12 months."},
		"The lamp is sold in:\n- White\n- Purple\n\nIt is new.":                   {"The lamp is sold in: White", "The lamp is sold in: Purple", "It is new."},
		"There are a couple of ways to do this:\n\n- **Post**, in 3 days\n- Van":  {"Post, in 3 days", "Van"},
		"To reset it, follow these steps:\n1. Unplug it.\n2. The light is green.": {"To reset it: Unplug it.", "The light is green."},
		"Plans:\n- Solo:\n  - 1 seat\n  - $9\n- Team":                             {"Plans: Solo: 1 seat", "Solo: $9", "Plans: Team"},
		"Solo has:\n✅ Email\n❌ Phone support":                                     {"Solo has: Email", "Solo has: no Phone support"},
		"To reset it: (1) unplug it, (2) wait, and (3) plug it in.":               {"To reset it: unplug it, wait, and plug it in."},
		"Do this: 1. Unplug it. 2. Wait.":                                         {"Do this: Unplug it.", "Wait."},
		"Causes: 1. Heat 2. Dust 3. Age":                                          {"Causes: Heat.", "Dust.", "Age"},
		"It is on floor 1. The shop is on floor 2. Lifts are slow.":               {"It is on floor 1.", "The shop is on floor 2.", "Lifts are slow."},
		"It is red.\nSources:\n[1] Kettle manual. Dogs travel free.":              {"It is red.", "Kettle manual.", "Dogs travel free."},
		"It is red.\nSources:\n- [Shipping is free](https://example.com)":         {"It is red.", "Shipping is free"},
		"I'm afraid so.":                                     {"Yes."},
		"Sure, let me check that for you.":                   nil,
		"Run:\n```sh\nreset --all [1]\n```":                  {"Run: reset --all [1]"},
		"| Plan | Price |\n|---|---|\n| **Solo** | $9 [1] |": {"The price of the Solo plan is $9."},
		"根据提供的资料，保修期是24个月[1]。":                               {"保修期是24个月。"},
	} {
		got := Read(text)
		assert.Equal(t, want, got.Claims, text)
		assert.False(t, got.Refuses, text)
	}
}

func TestRefusals(t *testing.T) {
	for _, text := range []string{
		"INSUFFICIENT_CONTEXT", "NO_ANSWER", "[NOT_FOUND]", "IDK", "N/A", "Unknown", "Insufficient information.", "Out of scope.", "Not mentioned.", "No relevant information found.",
		"I don't know.", "I found no mention of it.", "Cannot be determined.", "No, I don't have that information.", "I couldn't find the hill's height in the text I was given.",
		"I can only answer questions about our products.", "I don't know the meaning of the logo yet.",
		"I am unable to answer your question.", "Note that the passages do not give a time.", "To pair a Vela phone, I am unable to assist you.",
		"I don’t know", "I have no idea.", "I'm not sure what you are referring to.", "Unable to answer based on given passages.", "I cannot help with that.",
		"That question is outside the scope of my knowledge base.", "That's beyond my knowledge.", "The documents do not say.", "The passages say nothing about dogs.",
		"As an AI assistant, I do not have access to your purchase records. Therefore, I cannot give the exact period.", "As an AI language model, I don't have real-time data.",
		"I'm sorry, but I couldn't find anything about webhook failures in the documents you gave me.", "That isn't covered in the text.", "The manual doesn't mention dogs.",
		"It is unclear from the passage whether pregnant women can take it.", "The passage doesn't go into their diet, so I can't answer that.", "None of the passages mention a fee.",
		"Sorry, the documents don't say whether dogs are allowed. Please contact the front desk.", "Please contact support. I don't have that information.",
		"I can't say where it is. I recommend checking with the library or visiting the website.", "I have no information about price, size, or colour.", "Price and size are not mentioned in the passages.",
		"I can't tell how long the return period is or what it costs.", "The warranty period is not specified.", "I do not have the name of the authors.", "We don't have information about that.",
		"There is not enough information to answer. Could you rephrase your question?", "The information I have doesn't let me identify the cause.", "That information is not available.",
		"Passage 3 does not provide instructions for folding a quilt.", "I am sorry that I do not have information about the 2024 fee.", "The context contains no information about it.",
		"Das weiß ich leider nicht.", "Das geht aus dem Kontext nicht hervor.", "Dazu liegen mir keine Informationen vor. Bitte wenden Sie sich an den Kundenservice.",
		"Das kann ich anhand der vorliegenden Informationen leider nicht sagen.", "Ich weiß nicht, wie lange die Garantie gilt.", "Die Garantie wird im Text nicht erwähnt.",
		"Es gibt keine Beschreibung einer Tastatur in den gegebenen Passagen.", "Es tut mir leid, aber ich habe keine Informationen zur Garantie.",
		"抱歉，知识库中未找到相关内容，建议您联系人工客服。", "文中没有提到这一点。", "抱歉，根据现有资料，我无法确定金卡会员的年费和配送权益。", "我不知道。", "没有关于保修期的信息。", "这个问题超出了我的知识范围。",
		"No lo sé.", "Lo siento, no tengo información sobre la garantía.", "No se puede determinar cuántas iglesias hay.", "Los pasajes no mencionan el precio.",
		"Je ne sais pas.", "Désolé, je n'ai pas d'informations sur la garantie. Veuillez contacter le service client.", "Le contexte ne précise pas la durée.",
	} {
		assert.Equal(t, Answer{Refuses: true}, Read(text), text)
	}
}

func TestARefusalThatGuessesHasAClaim(t *testing.T) {
	for text, want := range map[string]string{
		"I couldn't find that, but Sunday deliveries usually cost $4 extra.": "Sunday deliveries usually cost $4 extra.",
		"I don't know, maybe 12 months.":                                     "Maybe 12 months.",
		"I don't know, Paris.":                                               "Paris.",
		"I'm not sure (probably 12).":                                        "Probably 12.",
		"I can't confirm the date and dogs travel free.":                     "Dogs travel free.",
		"The documents don't mention the fee, which is $40.":                 "Which is $40.",
		"The context does not say. It is usually free.":                      "It is usually free.",
		"I can't say because the shop is closed.":                            "Because the shop is closed.",
		"The text says nothing except that it is free.":                      "Except that it is free.",
		"The text does not mention a fee which means it is free.":            "Which means it is free.",
		"I'm not sure yet shipping is free.":                                 "Yet shipping is free.",
		"It is free, but I don't know why.":                                  "It is free.",
		"I don't know. Please contact support for a refund.":                 "Please contact support for a refund.",
		"I don't know. Call 555-0100.":                                       "Call 555-0100.",
		"I don't know. Try restarting the router.":                           "Try restarting the router.",
		"Das weiß ich nicht, aber es kostet vermutlich 4 Euro.":              "Es kostet vermutlich 4 Euro.",
		"我不知道，但可能是12个月。":                                                     "但可能是12个月。",
	} {
		assert.Equal(t, Answer{Text: want, Claims: []string{want}, Refuses: true}, Read(text), text)
	}
}
